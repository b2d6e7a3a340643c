"""What was open at the close of a day, by how long it was past due."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import Day
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

# Each part is an amount that a customer owes by a due date, or with no due date their credit.
_PARTS_NOW = """
    SELECT customer_id, due_date, open_minor AS minor FROM orders
    WHERE farm_id = :farm AND open_minor > 0
    UNION ALL
    SELECT customer_id, NULL, unapplied_minor FROM payments
    WHERE farm_id = :farm AND unapplied_minor > 0
"""
# A past day is today with what happened since taken back, which skips all that was settled by
# then. An allocation that still waited was debt if its order came first, and credit otherwise.
_PARTS_THEN = """
    SELECT customer_id, due_date, open_minor AS minor FROM orders
    WHERE farm_id = :farm AND open_minor > 0 AND order_date <= :as_of
    UNION ALL
    SELECT customer_id, NULL, unapplied_minor FROM payments
    WHERE farm_id = :farm AND unapplied_minor > 0 AND payment_date <= :as_of
    UNION ALL
    SELECT customer_id, CASE WHEN order_date <= :as_of THEN due_date END, amount_minor
    FROM allocations
    WHERE farm_id = :farm AND NOT voided AND waited_from < counts_from
      AND waited_from <= :as_of AND counts_from > :as_of
    UNION ALL
    SELECT customer_id, NULL, amount_minor FROM refund_allocations
    WHERE farm_id = :farm AND payment_date <= :as_of AND refund_date > :as_of
"""
_LATE = "CAST(:as_of AS date) - due_date"
_BUCKETS = f"""
    sum(minor) FILTER (WHERE {_LATE} <= 0) AS not_due,
    sum(minor) FILTER (WHERE {_LATE} BETWEEN 1 AND 30) AS days_1_30,
    sum(minor) FILTER (WHERE {_LATE} BETWEEN 31 AND 60) AS days_31_60,
    sum(minor) FILTER (WHERE {_LATE} BETWEEN 61 AND 90) AS days_61_90,
    sum(minor) FILTER (WHERE {_LATE} > 90) AS days_over_90,
    sum(minor) FILTER (WHERE due_date IS NULL) AS credit,
    min(due_date) AS oldest_due_date
"""
_NAME = "(SELECT name FROM customers WHERE farm_id = :farm AND id = customer_id) AS customer"
_ORDER = {"standing_minor": int, "customer_id": UUID}
_FILTERS = {"customer": "customer_id = :customer"}

# Today the balances already rank the customers, so only one page of them is added up.
_NOW = Listing(
    "aging",
    f"""SELECT a.*, customer_id, standing_minor, {_NAME} FROM balances b,
        LATERAL (SELECT {_BUCKETS} FROM ({_PARTS_NOW}) p WHERE p.customer_id = b.customer_id) a
        WHERE b.farm_id = :farm AND standing_minor <> 0""",
    _ORDER,
    _FILTERS,
)
_THEN = Listing(
    "aging",
    f"""SELECT a.*, {_NAME} FROM (
            SELECT {_BUCKETS}, customer_id,
                   CAST(sum(CASE WHEN due_date IS NULL THEN minor ELSE -minor END) AS bigint)
                       AS standing_minor
            FROM ({_PARTS_THEN}) p GROUP BY customer_id) a
        WHERE true""",
    _ORDER,
    _FILTERS,
)


class AgingQuery(PageQuery):
    as_of: Day | None = Field(None, description="The day at whose close to look. Default today.")
    customer: CustomerFilter = None


@dataclass(slots=True)
class Buckets:
    not_due: Money
    days_1_30: Money
    days_31_60: Money
    days_61_90: Money
    days_over_90: Money
    credit: Money
    outstanding: Money  # The buckets less the credit.
    overdue: Money
    oldest_days_overdue: int


@dataclass(slots=True)
class CustomerAging(Buckets):
    customer_id: Id
    customer: str


@dataclass(slots=True)
class Aging(Page[CustomerAging]):
    items: list[CustomerAging]
    as_of: date
    totals: Buckets


@reports
async def read(tx: Tx, query: AgingQuery) -> Aging:
    """Customers come largest outstanding first. The totals cover all of them."""
    tx.require(SALES_ACCESS, "see what is owed")
    as_of = query.as_of or tx.today
    listing, parts = (_THEN, _PARTS_THEN) if as_of < tx.today else (_NOW, _PARTS_NOW)
    filters = {"as_of": as_of, "customer": await customers.filter_id(tx, query.customer)}

    def show(tx: Tx, row: Row) -> CustomerAging:
        return extended(
            _buckets(tx, row, as_of), CustomerAging, row["customer_id"], row["customer"]
        )

    page = await listing.page(tx, query, show, **filters)
    totals = await tx.one(
        f"""SELECT {_BUCKETS} FROM (
                SELECT due_date, sum(minor) AS minor FROM ({parts}) p
                WHERE true {listing.conditions(filters)} GROUP BY due_date) by_day""",
        **filters,
    )
    return extended(page, Aging, as_of, _buckets(tx, totals, as_of))


def _buckets(tx: Tx, row: Row, as_of: date) -> Buckets:
    not_due, to_30, to_60, to_90, over_90, credit = [int(minor or 0) for minor in row[:6]]
    overdue = to_30 + to_60 + to_90 + over_90
    return Buckets(
        tx.money(not_due),
        tx.money(to_30),
        tx.money(to_60),
        tx.money(to_90),
        tx.money(over_90),
        tx.money(credit),
        tx.money(not_due + overdue - credit),
        tx.money(overdue),
        max(0, (as_of - (row["oldest_due_date"] or as_of)).days),
    )
