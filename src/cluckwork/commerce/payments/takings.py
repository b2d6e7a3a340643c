"""The list of payments, and what came in and went out by each method."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.payments.records import (
    METHODS,
    PAYMENTS,
    Kind,
    Method,
    Payment,
    Status,
    show,
)
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import EARLIEST, LATEST, Dates, Name
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended

REFERENCE_KEY = "lower(replace(:reference, ' ', ''))"

_LISTING = Listing(
    "payment",
    PAYMENTS,
    {"p.payment_date": date, "p.id": UUID},
    {
        "customer": "p.customer_id = :customer",
        "kind": "p.kind = :kind",
        "any_kind": "p.kind <> 'opening_credit'",
        "method": "p.method = :method",
        "status": "p.status = :status",
        "whole_reference": f"(p.reference_key = {REFERENCE_KEY} OR p.number = upper(:reference))",
        "part_reference": f"strpos(p.reference_key, {REFERENCE_KEY}) > 0",
        "date_from": "p.payment_date >= :date_from",
        "date_to": "p.payment_date <= :date_to",
    },
    descending=True,
)
_SUMS = """
    SELECT p.method, {kind}, sum(p.amount_minor) FROM {table} p
    WHERE p.farm_id = :farm AND {conditions} GROUP BY 1, 2
"""


class PaymentQuery(Dates, PageQuery):
    customer: CustomerFilter = None
    kind: Kind | None = Field(
        None, description="`payment`, `credit_note`, `refund`, `write_off` or `opening_credit`."
    )
    method: Method | None = Field(None, description=METHODS)
    status: Status | None = Field(None, description="`recorded`, `returned` or `voided`.")
    reference: Name | None = Field(None, description="Or part of one, or a credit note's number.")


@dataclass(slots=True)
class Takings:
    received: Money
    refunded: Money
    returned: Money  # Payments that came back in the period, whenever they were received.
    net: Money


@dataclass(slots=True)
class MethodTakings(Takings):
    method: Method


@dataclass(slots=True)
class Totals(Takings):
    credited: Money  # Credit notes and write-offs are never cash.
    written_off: Money
    by_method: list[MethodTakings]


@dataclass(slots=True)
class Payments(Page[Payment]):
    items: list[Payment]
    totals: Totals


@reports
async def page(tx: Tx, query: PaymentQuery) -> Payments:
    """Newest first, voided ones included. The totals cover the whole filter, less the voided."""
    tx.require(SALES_ACCESS, msg("see payments"))
    filters: dict[str, Any] = {
        "customer": await customers.filter_id(tx, query.customer),
        "kind": query.kind,
        "any_kind": query.kind is None,
        "method": query.method,
        "status": query.status,
        "reference": query.reference,
        "date_from": query.date_from,
        "date_to": query.date_to,
    }
    if query.reference:  # Only a whole reference can be looked up in the index.
        whole = _LISTING.conditions({"whole_reference": True})
        known = await tx.first(f"{PAYMENTS} {whole} LIMIT 1", reference=query.reference)
        filters["whole_reference" if known else "part_reference"] = True
    found = await _LISTING.page(tx, query, show, **filters)
    return extended(found, Payments, _totals(tx, await _sums(tx, filters)))


async def _sums(tx: Tx, filters: dict[str, Any]) -> Counter[tuple[Method | None, str]]:
    narrowed = any(filters[name] for name in ("customer", "reference", "date_from", "date_to"))
    table = "payments" if narrowed else "payment_totals"
    counted = f"p.status <> 'voided' {_LISTING.conditions(filters)}"
    undated = _LISTING.conditions(filters | {"date_from": None, "date_to": None})
    returned = f"p.status = 'returned' {undated}"
    if narrowed:
        returned += " AND p.returned_on BETWEEN :first AND :last"
    rows = await tx.all(
        f"""{_SUMS.format(table=table, kind="p.kind", conditions=counted)} UNION ALL
            {_SUMS.format(table=table, kind="p.status", conditions=returned)}""",
        first=filters["date_from"] or EARLIEST,
        last=filters["date_to"] or LATEST,
        **filters,
    )
    return Counter({(method, kind): int(minor) for method, kind, minor in rows if minor})


def _totals(tx: Tx, sums: Counter[tuple[Method | None, str]]) -> Totals:
    def takings(*methods: Method) -> tuple[Money, Money, Money, Money]:
        received, refunded, returned = [
            sum(sums[method, kind] for method in methods)
            for kind in ("payment", "refund", "returned")
        ]
        net = received - refunded - returned
        return tx.money(received), tx.money(refunded), tx.money(returned), tx.money(net)

    methods = sorted({method for method, _ in sums if method})
    return Totals(
        *takings(*methods),
        credited=tx.money(sums[None, "credit_note"]),
        written_off=tx.money(sums[None, "write_off"]),
        by_method=[MethodTakings(*takings(method), method) for method in methods],
    )
