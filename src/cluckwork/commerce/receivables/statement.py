"""A customer's account over a period, entry by entry. Voided records never happened."""

from dataclasses import dataclass
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.commerce.customers import customers
from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import EARLIEST, LATEST, Dates, Ref
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id

_ENTRIES = """(
    SELECT id, order_date AS day, 'order' AS kind, total_minor AS minor, reference, due_date,
           NULL AS method
    FROM orders WHERE farm_id = :farm AND customer_id = :customer AND status = 'confirmed'
    UNION ALL
    SELECT id, payment_date, kind,
           CASE kind WHEN 'refund' THEN amount_minor ELSE -amount_minor END, NULL, NULL, method
    FROM payments WHERE farm_id = :farm AND customer_id = :customer AND status = 'recorded') e
"""
_LISTING = Listing(
    "statement",
    f"SELECT * FROM {_ENTRIES} WHERE day BETWEEN :date_from AND :date_to",
    {"day": date, "id": UUID},
)
# Worked back from today's balance, so that the years before the period are never read.
_SUMS = f"""
    SELECT (SELECT -standing_minor FROM balances WHERE farm_id = :farm AND customer_id = :customer)
               - coalesce(sum(minor), 0) AS opening,
           sum(minor) FILTER (WHERE (day, id) < (:first_day, :first_id)) AS before_page,
           sum(minor) FILTER (WHERE day <= :date_to AND kind = 'order') AS ordered,
           -sum(minor) FILTER (WHERE day <= :date_to AND kind = 'payment') AS paid,
           -sum(minor) FILTER (WHERE day <= :date_to AND kind = 'credit_note') AS credited,
           sum(minor) FILTER (WHERE day <= :date_to AND kind = 'refund') AS refunded
    FROM {_ENTRIES} WHERE day >= :date_from
"""


class StatementQuery(Dates, PageQuery):
    pass


@dataclass(slots=True)
class StatementEntry:
    id: Id
    kind: Literal["order", "payment", "credit_note", "refund"]
    reference: str | None  # An order's.
    due_date: date | None
    date: date
    method: Method | None
    amount: Money  # Negative when it reduces what is owed.
    balance: Money


@dataclass(slots=True)
class Statement(Page[StatementEntry]):
    items: list[StatementEntry]
    customer_id: Id
    customer: str
    date_from: date | None
    date_to: date
    opening_balance: Money
    ordered: Money
    paid: Money
    credited: Money
    refunded: Money
    closing_balance: Money


@reads
async def read(tx: Tx, customer: Ref, query: StatementQuery) -> Statement:
    """Oldest first. The opening and closing balances are the period's on every page."""
    tx.require(SALES_ACCESS, "see statements")
    who = await customers.find(tx, customer)
    date_to = query.date_to or max(tx.today, query.date_from or tx.today)
    # Like the balance, today includes what a change of time zone has left dated tomorrow.
    last_day = date_to if date_to < tx.today else LATEST
    period = {"customer": who["id"], "date_from": query.date_from or EARLIEST, "date_to": last_day}
    page = await _LISTING.page(tx, query, lambda _, row: row, **period)
    first_day, first_id = (
        (page.items[0]["day"], page.items[0]["id"]) if page.items else (None, None)
    )
    sums = await tx.one(_SUMS, first_day=first_day, first_id=first_id, **period)
    opening, before_page, ordered, paid, credited, refunded = [int(each or 0) for each in sums]

    entries, balance = [], opening + before_page
    for id, day, kind, minor, reference, due_date, method in page.items:
        balance += minor
        entries.append(
            StatementEntry(
                id, kind, reference, due_date, day, method, tx.money(minor), tx.money(balance)
            )
        )
    return Statement(
        entries,
        page.complete,
        page.next_cursor,
        who["id"],
        who["name"],
        query.date_from,
        date_to,
        tx.money(opening),
        tx.money(ordered),
        tx.money(paid),
        tx.money(credited),
        tx.money(refunded),
        tx.money(opening + ordered - paid - credited + refunded),
    )
