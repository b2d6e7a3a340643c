"""A customer's account over a period, entry by entry. Voided records never happened."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal
from uuid import UUID

from cluckwork.commerce.customers import customers
from cluckwork.commerce.payments.records import Method
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import EARLIEST, LATEST, Dates, Ref
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id

RECENT_ENTRIES = 25

EntryKind = Literal[
    "order", "opening_balance", "payment", "returned_payment", "credit_note", "write_off", "refund"
]

# Each thing that changed what a customer owes. A returned payment has two entries, and `step`
# puts the second after the rest of its day.
ALL_ENTRIES = """(
    SELECT customer_id, order_date AS day, 0 AS step, id, total_minor AS minor,
           CASE WHEN opening THEN 'opening_balance' ELSE 'order' END AS kind,
           reference, invoice_number AS number, due_date, NULL AS method
    FROM orders WHERE farm_id = :farm AND status = 'confirmed' {0}
    UNION ALL
    SELECT customer_id, payment_date, 0, id,
           CASE kind WHEN 'refund' THEN amount_minor ELSE -amount_minor END,
           CASE kind WHEN 'opening_credit' THEN 'opening_balance' ELSE kind END,
           NULL, number, NULL, method
    FROM payments WHERE farm_id = :farm AND status <> 'voided' {0}
    UNION ALL
    SELECT customer_id, returned_on, 1, id, amount_minor, 'returned_payment',
           NULL, NULL, NULL, method
    FROM payments WHERE farm_id = :farm AND returned_on IS NOT NULL {0}) e
"""
ENTRIES = ALL_ENTRIES.format("AND customer_id = :customer")

_FROM_START = "day >= :day AND (day, step, id) >= (:day, :step, :id)"
_LISTING = Listing(
    "statement",
    f"SELECT * FROM {ENTRIES} WHERE {_FROM_START} AND day <= :date_to",
    {"day": date, "step": int, "id": UUID},
)
# Each table's index says how far back its latest entries go, so nothing older is read.
_THEIRS = "farm_id = :farm AND customer_id = :customer"
_LATEST = f"""
    SELECT day, step, id FROM {ENTRIES} WHERE day >= greatest(
        (SELECT order_date FROM orders WHERE {_THEIRS} AND status = 'confirmed'
         ORDER BY order_date DESC OFFSET {RECENT_ENTRIES} LIMIT 1),
        (SELECT payment_date FROM payments WHERE {_THEIRS} AND status <> 'voided'
         ORDER BY payment_date DESC OFFSET {RECENT_ENTRIES} LIMIT 1),
        DATE '{EARLIEST}')
    ORDER BY day DESC, step DESC, id DESC LIMIT {RECENT_ENTRIES + 1}
"""
# Worked back from today's balance, so that the years before the period are never read.
_OWED_NOW = f"SELECT -standing_minor FROM balances WHERE {_THEIRS}"
_SUMS = f"""
    SELECT kind, sum(minor) AS since_start, sum(minor) FILTER (WHERE day <= :date_to) AS in_period,
           sum(minor) FILTER (WHERE (day, step, id) < (:page_day, :page_step, :page_id))
               AS before_page,
           max(day) AS last_day
    FROM {ENTRIES} WHERE {_FROM_START} GROUP BY kind
"""
_START_OF_DAY: dict[str, Any] = {"step": 0, "id": UUID(int=0)}


class StatementQuery(Dates, PageQuery):
    pass


@dataclass(slots=True)
class StatementEntry:
    id: Id
    kind: EntryKind
    reference: str | None  # An order's.
    number: str | None  # An invoice's or a credit note's.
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
    date_from: date | None  # Null if it starts with the customer's first entry.
    date_to: date
    opening_balance: Money
    brought_forward: Money  # Opening balances that are dated in the period.
    ordered: Money
    paid: Money
    returned: Money
    credited: Money
    written_off: Money
    refunded: Money
    closing_balance: Money


async def load(tx: Tx, customer: Ref, query: StatementQuery) -> Statement:
    """Oldest first. The opening and closing balances are the period's on every page."""
    tx.require(SALES_ACCESS, msg("see statements"))
    who = await customers.find(tx, customer)
    start = _START_OF_DAY | {"day": query.date_from or EARLIEST}
    if not (query.date_from or query.date_to):
        start |= await _recent_start(tx, who["id"])
    period = start | {"customer": who["id"], "date_to": query.date_to or LATEST}
    page = await _LISTING.page(tx, query, lambda _, row: row, **period)
    first = {f"page_{n}": page.items[0][n] if page.items else None for n in ("day", "step", "id")}
    rows = await tx.all(_SUMS, **period, **first)
    sums = Counter({row["kind"]: int(row["in_period"] or 0) for row in rows})
    opening = await tx.value(_OWED_NOW, customer=who["id"])
    opening -= sum(int(row["since_start"]) for row in rows)

    entries, balance = [], opening + sum(int(row["before_page"] or 0) for row in rows)
    for row in page.items:
        balance += row["minor"]
        entries.append(
            StatementEntry(
                id=row["id"],
                kind=row["kind"],
                reference=row["reference"],
                number=row["number"],
                due_date=row["due_date"],
                date=row["day"],
                method=row["method"],
                amount=tx.money(row["minor"]),
                balance=tx.money(balance),
            )
        )
    # A change of time zone can leave entries dated tomorrow, and then the period says so.
    last_day = max(tx.today, query.date_from or EARLIEST, *[row["last_day"] for row in rows])
    return Statement(
        items=entries,
        complete=page.complete,
        next_cursor=page.next_cursor,
        customer_id=who["id"],
        customer=who["name"],
        date_from=query.date_from or (None if start["day"] == EARLIEST else start["day"]),
        date_to=query.date_to or last_day,
        opening_balance=tx.money(opening),
        brought_forward=tx.money(sums["opening_balance"]),
        ordered=tx.money(sums["order"]),
        paid=tx.money(-sums["payment"]),
        returned=tx.money(sums["returned_payment"]),
        credited=tx.money(-sums["credit_note"]),
        written_off=tx.money(-sums["write_off"]),
        refunded=tx.money(sums["refund"]),
        closing_balance=tx.money(opening + sums.total()),
    )


read = reads(load)


async def _recent_start(tx: Tx, customer_id: UUID) -> dict[str, Any]:
    """Where the latest entries begin: at the start of a day, unless one day has them all."""
    latest = await tx.all(_LATEST, customer=customer_id)
    if len(latest) <= RECENT_ENTRIES:
        return {}
    if latest[-1]["day"] < latest[0]["day"]:
        return {"day": latest[-1]["day"] + timedelta(days=1)}
    return dict(latest[-2])
