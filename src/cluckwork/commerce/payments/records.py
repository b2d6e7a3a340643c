"""What a payment, credit note or refund looks like, and reading them."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.orders import records as orders
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates, Ref
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, reads_by_key, reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

Kind = Annotated[Literal["payment", "credit_note", "refund"], AnyCase]
Status = Literal["recorded", "voided"]
Method = Annotated[
    Literal["cash", "check", "card", "bank_transfer", "mobile_payment", "other"], AnyCase
]
METHODS = "`cash`, `check`, `card`, `bank_transfer`, `mobile_payment` or `other`."
# It defaults to `other`, since assuming cash would put the cash box out.
ReceivedBy = Annotated[Method, Field(description=f"{METHODS} Leave it out if it was not said.")]


_PAYMENTS = """
    SELECT p.*,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = p.customer_id) AS customer
    FROM payments p WHERE p.farm_id = :farm
"""
_LISTING = Listing(
    "payment",
    _PAYMENTS,
    {"p.payment_date": date, "p.id": UUID},
    {
        "customer": "p.customer_id = :customer",
        "kind": "p.kind = :kind",
        "method": "p.method = :method",
        "date_from": "p.payment_date >= :date_from",
        "date_to": "p.payment_date <= :date_to",
    },
    descending=True,
)
_TOTALS = """
    SELECT p.method, p.kind, sum(p.amount_minor) FROM payments p
    WHERE p.farm_id = :farm AND p.status = 'recorded' {conditions} GROUP BY p.method, p.kind
"""
_OF_ORDER = Listing(
    "order_payment",
    """SELECT a.payment_id, p.kind, a.payment_date, a.amount_minor, p.method, a.voided,
              p.reference, p.note
       FROM allocations a JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
       WHERE a.farm_id = :farm AND a.order_id = :order""",
    {"a.payment_date": date, "a.payment_id": UUID},
)


class PaymentQuery(Dates, PageQuery):
    customer: CustomerFilter = None
    kind: Kind | None = Field(None, description="`payment`, `credit_note` or `refund`.")
    method: Method | None = Field(None, description=METHODS)


@dataclass(slots=True)
class Payment:
    id: Id
    kind: Kind
    customer_id: Id
    customer: str
    payment_date: date
    amount: Money
    method: Method | None  # A credit note has none.
    status: Status
    voided: bool
    order_id: Id | None  # The order that was named, if any.
    reference: str | None
    note: str | None
    reason: str | None
    void_reason: str | None


@dataclass(slots=True)
class OrderPayment:
    id: Id
    kind: Kind
    payment_date: date
    amount: Money  # The part applied to this order.
    method: Method | None
    voided: bool
    reference: str | None
    note: str | None


@dataclass(slots=True)
class Takings:
    received: Money
    refunded: Money
    net: Money


@dataclass(slots=True)
class MethodTakings(Takings):
    method: Method


@dataclass(slots=True)
class Totals(Takings):
    credited: Money  # Credit notes, which are never cash.
    by_method: list[MethodTakings]


@dataclass(slots=True)
class Payments(Page[Payment]):
    items: list[Payment]
    totals: Totals


def show(tx: Tx, row: Row) -> Payment:
    return Payment(
        row["id"],
        row["kind"],
        row["customer_id"],
        row["customer"],
        row["payment_date"],
        tx.money(row["amount_minor"]),
        row["method"],
        row["status"],
        row["status"] == "voided",
        row["order_id"],
        row["reference"],
        row["note"],
        row["reason"],
        row["void_reason"],
    )


async def find(tx: Tx, payment_id: UUID) -> Row:
    tx.require(SALES_ACCESS, "see payments")
    if row := await tx.first(f"{_PAYMENTS} AND p.id = :id", id=payment_id):
        return row
    raise NotFound("payment")


async def load(tx: Tx, payment_id: UUID) -> Payment:
    return show(tx, await find(tx, payment_id))


get = reads(load)


@reports
async def page(tx: Tx, query: PaymentQuery) -> Payments:
    """Newest first, voided ones included. The totals cover the whole filter, less the voided."""
    tx.require(SALES_ACCESS, "see payments")
    filters = {
        "customer": await customers.filter_id(tx, query.customer),
        "kind": query.kind,
        "method": query.method,
        "date_from": query.date_from,
        "date_to": query.date_to,
    }
    found = await _LISTING.page(tx, query, show, **filters)
    sums = await tx.all(_TOTALS.format(conditions=_LISTING.conditions(filters)), **filters)
    return extended(found, Payments, _totals(tx, sums))


@reads_by_key
async def list_for_order(tx: Tx, order: Ref, query: PageQuery) -> Page[OrderPayment]:
    tx.require(SALES_ACCESS, "see payments")
    order_id = order if isinstance(order, UUID) else (await orders.find(tx, order))["id"]
    found = await _OF_ORDER.page(tx, query, _order_payment, order=order_id)
    if not found.items:  # A missing order must not pass for an unpaid one.
        await orders.find(tx, order_id)
    return found


def _order_payment(tx: Tx, row: Row) -> OrderPayment:
    id, kind, day, amount_minor, method, voided, reference, note = row
    return OrderPayment(id, kind, day, tx.money(amount_minor), method, voided, reference, note)


def _totals(tx: Tx, sums: list[Row]) -> Totals:
    def total(kind: Kind, method: Method | None = None) -> int:
        return sum(int(row[2]) for row in sums if row[1] == kind and method in (None, row[0]))

    def takings(method: Method | None = None) -> tuple[Money, Money, Money]:
        received, refunded = total("payment", method), total("refund", method)
        return tx.money(received), tx.money(refunded), tx.money(received - refunded)

    methods = sorted({row["method"] for row in sums if row["method"]})
    by_method = [MethodTakings(*takings(method), method) for method in methods]
    return Totals(*takings(), tx.money(total("credit_note")), by_method)
