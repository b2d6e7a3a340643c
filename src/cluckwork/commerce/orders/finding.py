"""Finding an order by its id or by any number that it is known by, and locking it."""

import re
from collections.abc import Iterable, Sequence
from uuid import UUID

from cluckwork.commerce import ledger, numbering
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Conflict, Invalid, NotFound
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import all_of, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

FARM_HAS_RATES = "EXISTS (SELECT FROM tax_rates WHERE farm_id = :farm)"
ORDERS = f"""
    SELECT o.*, {FARM_HAS_RATES} AS farm_has_rates,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = o.customer_id) AS customer
    FROM orders o WHERE o.farm_id = :farm
"""
_BY_ID = f"{ORDERS} AND o.id = :ref"
_BY_NUMBER = f"""
    ({ORDERS} AND o.reference = upper(:ref))
    UNION ALL ({ORDERS} AND o.external_reference = :ref)
    UNION ALL ({ORDERS} AND o.invoice_number = :invoice)
"""
_INVOICE_NUMBER = re.compile(r"(?:inv(?:oice)?[ -]*|#)?([0-9]{1,12})", re.IGNORECASE)


def sees_opening_balances(tx: Tx) -> bool:
    """One is stored as an order, but its total is what a customer owed."""
    return tx.may(SALES_ACCESS)


async def matching(tx: Tx, ref: Ref) -> list[Row]:
    """The orders that have this id, or this whole number. "42" is also invoice INV-00042."""
    if isinstance(ref, UUID):
        rows = await tx.all(_BY_ID, ref=ref)
    else:
        digits = _INVOICE_NUMBER.fullmatch(ref)
        invoice = digits and numbering.written("invoice", int(digits[1]))
        rows = await tx.all(_BY_NUMBER, ref=ref, invoice=invoice)
    seen = {row["id"]: row for row in rows if not row["opening"] or sees_opening_balances(tx)}
    return list(seen.values())


async def find(tx: Tx, ref: Ref) -> Row:
    """By id, by our reference or invoice number, or by the number that it was imported with."""
    rows = await matching(tx, ref)
    if not rows:
        raise NotFound(msg("sales order"))
    if len(rows) > 1:
        raise Invalid(
            "ambiguous_name",
            msg(
                "More than one order has that number: {orders}. Give the reference of one.",
                orders=all_of(map(_described, rows)),
            ),
        )
    return rows[0]


async def find_many(tx: Tx, refs: Sequence[tuple[UUID | None, str | None]]) -> list[Row | None]:
    """The order of each id or, failing that, of each number: an imported one, or else our own."""

    async def by(column: str, values: Iterable[object]) -> dict[object, Row]:
        wanted = list(set(filter(None, values)))
        query = f"{ORDERS} AND o.{column} = ANY(:wanted)"
        return {row[column]: row for row in (await tx.all(query, wanted=wanted) if wanted else ())}

    ids = await by("id", (id for id, _ in refs))
    numbers = [number for id, number in refs if number and id not in ids]
    imported = await by("external_reference", numbers)
    others = [number.upper() for number in numbers if number not in imported]
    own = await by("reference", others) | await by("invoice_number", others)
    return [
        ids.get(id) or imported.get(number) or own.get(number and number.upper())
        for id, number in refs
    ]


async def lock(tx: Tx, ref: Ref, *other_customers: UUID) -> tuple[ledger.Account, Row]:
    """Lock the order's customer, which keeps every other writer away from the order.

    Other accounts that the caller needs are locked with it, so that locks go in order of id.
    """
    order = await find(tx, ref)
    accounts = await ledger.lock_all(tx, [order["customer_id"], *other_customers])
    order = await find(tx, order["id"])
    if order["customer_id"] not in accounts:
        raise Conflict(
            "stale_version", msg("The order just moved to another customer. Read it again.")
        )
    return accounts[order["customer_id"]], order


def _described(order: Row) -> object:
    return msg(
        "{reference} of {day} for {customer}",
        reference=order["reference"],
        day=order["order_date"],
        customer=order["customer"],
    )
