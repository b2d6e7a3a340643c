"""What was open at the close of a day, by how long it was past due."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import LATEST, AnyCase, Day, Whole
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

# Each part is an amount that a customer owes by a due date, or with no due date their credit.
_STANDING = """
    SELECT customer_id, due_date, open_minor AS minor, order_date AS day FROM orders
    WHERE farm_id = :farm AND open_minor > 0
    UNION ALL
    SELECT customer_id, payment_date, open_minor, payment_date FROM payments
    WHERE farm_id = :farm AND open_minor > 0
    UNION ALL
    SELECT customer_id, NULL, unapplied_minor, payment_date FROM payments
    WHERE farm_id = :farm AND unapplied_minor > 0
"""
# A past day is today with the later allocations taken back, which skips all that was settled by
# then. Each was still debt if its order existed, and still credit if its money had come.
_PARTS_THEN = f"""
    SELECT customer_id, due_date, sum(minor) AS minor FROM (
        {_STANDING}
        UNION ALL
        SELECT customer_id, side.due_date, amount_minor, side.day
        FROM allocations a,
             LATERAL (VALUES (a.due_date, debt_date), (NULL, payment_date)) side (due_date, day)
        WHERE farm_id = :farm AND NOT voided AND waited_from < counts_from
          AND waited_from <= :as_of AND counts_from > :as_of) parts
    WHERE day <= :as_of GROUP BY customer_id, due_date HAVING sum(minor) <> 0
"""
# A change of time zone can leave records dated tomorrow.
_DATED_LATER = """
    SELECT (SELECT true FROM orders
            WHERE farm_id = :farm AND order_date > :as_of AND status = 'confirmed' LIMIT 1)
        OR (SELECT max(payment_date) FROM payments WHERE farm_id = :farm) > :as_of
        OR (SELECT max(returned_on) FROM payments WHERE farm_id = :farm) > :as_of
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
_LARGEST_FIRST = {"standing_minor": int, "customer_id": UUID}
_ORDERS = {"largest": _LARGEST_FIRST, "latest": {"first_due": date} | _LARGEST_FIRST}
_LATE_ENOUGH = "first_due <= CAST(:as_of AS date) - CAST(:min_days_overdue AS int)"
_FILTERS = {"customer": "customer_id = :customer", "min_days_overdue": _LATE_ENOUGH}

# Today the balances already rank the customers, so only one page of them is added up.
_RANKED = Listing(
    "aging",
    f"""SELECT a.*, customer_id, standing_minor, {_NAME} FROM balances b,
        LATERAL (SELECT {_BUCKETS} FROM ({_STANDING}) p WHERE p.customer_id = b.customer_id) a
        WHERE b.farm_id = :farm AND standing_minor <> 0""",
    _LARGEST_FIRST,
    _FILTERS,
)
_FIRST_DUE = f"coalesce(min(due_date) {{}}, DATE '{LATEST}') AS first_due"
_ADDED_UP = {
    (parts, sort): Listing(
        "aging",
        f"""SELECT a.*, {_NAME} FROM (
                SELECT {_BUCKETS}, customer_id, {_FIRST_DUE.format("")},
                       CAST(sum(CASE WHEN due_date IS NULL THEN minor ELSE -minor END) AS bigint)
                           AS standing_minor
                FROM ({parts}) p GROUP BY customer_id) a
            WHERE true""",
        order,
        _FILTERS,
    )
    for parts in (_STANDING, _PARTS_THEN)
    for sort, order in _ORDERS.items()
}


class AgingQuery(PageQuery):
    as_of: Day | None = Field(None, description="The day at whose close to look. Default today.")
    customer: CustomerFilter = None
    min_days_overdue: Annotated[int, Field(ge=1, le=36_500), Whole] | None = Field(
        None, description="Only customers with something at least this late."
    )
    sort: Annotated[Literal["largest", "latest"], AnyCase] = Field(
        "largest", description="`largest` debt first, or `latest`: longest overdue first."
    )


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
    """The totals cover all the customers of the filter."""
    tx.require(SALES_ACCESS, msg("see what is owed"))
    as_of = query.as_of or tx.today
    earlier = as_of < tx.today or (query.as_of and await tx.value(_DATED_LATER, as_of=as_of))
    parts = _PARTS_THEN if earlier else _STANDING
    by_lateness = query.sort == "latest" or query.min_days_overdue
    listing = _ADDED_UP[parts, query.sort] if earlier or by_lateness else _RANKED
    filters = {
        "as_of": as_of,
        "customer": await customers.filter_id(tx, query.customer),
        "min_days_overdue": query.min_days_overdue,
    }

    def show(tx: Tx, row: Row) -> CustomerAging:
        return extended(
            _buckets(tx, row, as_of), CustomerAging, row["customer_id"], row["customer"]
        )

    page = await listing.page(tx, query, show, **filters)
    if query.min_days_overdue:
        parts = f"SELECT *, {_FIRST_DUE.format('OVER (PARTITION BY customer_id)')} FROM ({parts}) p"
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
