"""The orders that one customer still owed for at the close of a day, and how late each was."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.commerce.numbering import ORDER_NUMBER
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id

MAX_LISTED = 500

# Today's open amounts, with the allocations of later days taken back.
_OWED = """
    (SELECT debt_id, sum(minor) AS minor FROM (
         SELECT id AS debt_id, open_minor AS minor FROM orders
         WHERE farm_id = :farm AND customer_id = :customer AND open_minor > 0
         UNION ALL
         SELECT debt_id, amount_minor FROM allocations
         WHERE farm_id = :farm AND customer_id = :customer AND counts_from > :as_of
           AND NOT voided) parts
     GROUP BY debt_id) owed
    JOIN orders o ON o.farm_id = :farm AND o.id = debt_id
    WHERE owed.minor > 0 AND order_date <= :as_of
"""
_OPEN = f"""
    SELECT id, {ORDER_NUMBER} AS number, opening, order_date, due_date, total_minor, owed.minor,
           count(*) OVER () AS count
    FROM {_OWED} ORDER BY due_date, order_date, id LIMIT {MAX_LISTED}
"""
_TOTALS = f"""
    SELECT coalesce(sum(minor) FILTER (WHERE due_date < :as_of), 0), coalesce(sum(minor), 0)
    FROM {_OWED}
"""


@dataclass(slots=True)
class OpenInvoice:
    order_id: Id
    number: str  # The one that the customer knows, which may have been typed in another program.
    opening: bool  # An opening balance, and no sale.
    order_date: date
    due_date: date
    days_overdue: int
    total: Money
    outstanding: Money


@dataclass(slots=True)
class OpenInvoices:
    items: list[OpenInvoice]  # Earliest due first.
    count: int  # More than are listed only past MAX_LISTED.


async def load(tx: Tx, customer_id: UUID, as_of: date) -> OpenInvoices:
    tx.require(SALES_ACCESS, msg("see what is owed"))
    rows = await tx.all(_OPEN, customer=customer_id, as_of=as_of)
    items = [
        OpenInvoice(
            order_id=row["id"],
            number=row["number"],
            opening=row["opening"],
            order_date=row["order_date"],
            due_date=row["due_date"],
            days_overdue=max(0, (as_of - row["due_date"]).days),
            total=tx.money(row["total_minor"]),
            outstanding=tx.money(row["minor"]),
        )
        for row in rows
    ]
    return OpenInvoices(items, rows[0]["count"] if rows else 0)


read = reads(load)


async def overdue_and_owed(tx: Tx, customer_id: UUID, as_of: date) -> tuple[Money, Money]:
    """Over every open invoice, and not only those that `load` lists."""
    overdue, owed = await tx.one(_TOTALS, customer=customer_id, as_of=as_of)
    return tx.money(overdue), tx.money(owed)
