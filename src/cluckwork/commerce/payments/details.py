"""All that a receipt or a credit note shows: what it settled, its goods and its tax."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.commerce.numbering import ORDER_NUMBER
from cluckwork.commerce.orders.lines import plain
from cluckwork.commerce.orders.views import TaxAtRate
from cluckwork.commerce.payments import records
from cluckwork.core.money import Money
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

MAX_ORDERS_LISTED = 500

_SETTLED = f"""
    SELECT o.id, {ORDER_NUMBER} AS number, o.opening, o.order_date, o.open_minor, a.minor,
           count(*) OVER () AS count
    FROM (SELECT debt_id, sum(amount_minor) AS minor FROM allocations
          WHERE farm_id = :farm AND payment_id = :id AND NOT voided GROUP BY debt_id) a
    JOIN orders o ON o.farm_id = :farm AND o.id = a.debt_id
    WHERE a.minor > 0 ORDER BY o.due_date, o.order_date, number LIMIT {MAX_ORDERS_LISTED}
"""
_GOODS = f"""
    SELECT c.*, {ORDER_NUMBER} AS number, l.product, l.unit, l.eggs_per_unit
    FROM credit_lines c JOIN orders o ON o.farm_id = c.farm_id AND o.id = c.order_id
    JOIN order_lines l
        ON l.farm_id = c.farm_id AND l.order_id = c.order_id AND l.position = c.order_position
    WHERE c.farm_id = :farm AND c.payment_id = :id ORDER BY c.position
"""
_TAXES = """
    SELECT tax_percent, sum(net_minor), sum(tax_minor) FROM credit_taxes
    WHERE farm_id = :farm AND payment_id = :id AND (tax_percent IS NOT NULL OR tax_minor <> 0)
    GROUP BY tax_percent ORDER BY tax_percent
"""


@dataclass(slots=True)
class SettledOrder:
    order_id: Id
    number: str
    opening: bool
    order_date: date
    amount: Money
    outstanding: Money  # What is left to pay on it now.


@dataclass(slots=True)
class CreditLine:
    order_id: Id
    order_number: str
    product: str
    quantity: int | float
    unit: str | None  # The one that it was sold in, or `egg` for part of one.
    amount: Money  # With tax.
    restocked: bool


@dataclass(slots=True)
class Details(records.Payment):
    settled: list[SettledOrder]
    settled_count: int  # More than are listed only past MAX_ORDERS_LISTED.
    unapplied: Money  # What the customer still holds as credit.
    lines: list[CreditLine]
    tax_by_rate: list[TaxAtRate]


async def load(tx: Tx, payment_id: UUID) -> Details:
    row = await records.find(tx, payment_id)
    orders = await tx.all(_SETTLED, id=payment_id)
    is_note = row["kind"] == "credit_note"
    goods = await returned_goods(tx, payment_id) if is_note else []
    return extended(
        records.show(tx, row),
        Details,
        [_settled(tx, each) for each in orders],
        orders[0]["count"] if orders else 0,
        tx.money(row["unapplied_minor"]),
        [_line(tx, each) for each in goods],
        await tax_by_rate(tx, payment_id) if is_note else [],
    )


get = reads(load)


async def returned_goods(tx: Tx, credit_note_id: UUID) -> list[Row]:
    return await tx.all(_GOODS, id=credit_note_id)


async def tax_by_rate(tx: Tx, credit_note_id: UUID) -> list[TaxAtRate]:
    return [
        TaxAtRate(None if percent is None else float(percent), tx.money(net), tx.money(tax))
        for percent, net, tax in await tx.all(_TAXES, id=credit_note_id)
    ]


def _settled(tx: Tx, row: Row) -> SettledOrder:
    return SettledOrder(
        order_id=row["id"],
        number=row["number"],
        opening=row["opening"],
        order_date=row["order_date"],
        amount=tx.money(row["minor"]),
        outstanding=tx.money(row["open_minor"]),
    )


def _line(tx: Tx, row: Row) -> CreditLine:
    size = row["eggs_per_unit"] or 1
    in_eggs = size > 1 and row["quantity"] % size
    return CreditLine(
        order_id=row["order_id"],
        order_number=row["number"],
        product=row["product"],
        quantity=plain(row["quantity"] if in_eggs else row["quantity"] / size),
        unit="egg" if in_eggs else row["unit"],
        amount=tx.money(row["amount_minor"]),
        restocked=row["restocked"],
    )
