"""Sales over a period against the period before, in total and by group."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.periods import Period
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

GroupBy = Annotated[Literal["day", "week", "month", "customer", "product", "grade"], AnyCase]

_RECORDS = """(
    SELECT order_date AS day, customer_id, 1 AS orders, eggs, total_minor AS sold, 0 AS credited
    FROM orders WHERE farm_id = :farm AND status = 'confirmed'
    UNION ALL
    SELECT payment_date, customer_id, 0, 0, 0, amount_minor
    FROM payments WHERE farm_id = :farm AND kind = 'credit_note' AND status = 'recorded') r
"""
_TOTALS = f"""
    SELECT day >= :date_from AS current, sum(orders) AS orders, sum(eggs) AS eggs,
           sum(sold) AS sold, sum(credited) AS credited
    FROM {_RECORDS} WHERE day BETWEEN :previous_from AND :date_to GROUP BY 1
"""
_BY_TIME = Listing(
    "sales by time",
    f"""SELECT * FROM (
            SELECT CAST(date_trunc(:step, CAST(day AS timestamp)) AS date) AS start,
                   sum(orders) AS orders, sum(eggs) AS eggs, sum(sold) AS sold,
                   sum(credited) AS credited
            FROM (SELECT day, sum(orders) AS orders, sum(eggs) AS eggs, sum(sold) AS sold,
                         sum(credited) AS credited
                  FROM {_RECORDS} WHERE day BETWEEN :date_from AND :date_to GROUP BY day) days
            GROUP BY 1) g
        WHERE true""",
    {"start": date},
)
_LARGEST_FIRST = {"sold": Decimal, "sold_before": Decimal, "id": UUID}
_NOW, _BEFORE = "FILTER (WHERE day >= :date_from)", "FILTER (WHERE day < :date_from)"
_CUSTOMER_SUMS = f"""
    SELECT customer_id AS id, coalesce(sum(orders) {_NOW}, 0) AS orders, sum(eggs) {_NOW} AS eggs,
           coalesce(sum(sold) {_NOW}, 0) AS sold, sum(credited) {_NOW} AS credited,
           coalesce(sum(sold) {_BEFORE}, 0) AS sold_before
    FROM {_RECORDS} WHERE day BETWEEN :previous_from AND :date_to GROUP BY customer_id
"""
_LAST_ORDER = """(
    SELECT max(order_date) FROM orders
    WHERE farm_id = :farm AND customer_id = g.id AND status = 'confirmed'
      AND order_date <= :date_to)
"""
_BY_CUSTOMER = Listing(
    "sales by customer",
    f"""SELECT g.*, {_LAST_ORDER} AS last_order_date,
               (SELECT name FROM customers WHERE farm_id = :farm AND id = g.id)
        FROM ({_CUSTOMER_SUMS}) g WHERE true""",
    _LARGEST_FIRST,
    descending=True,
)
_STOPPED = Listing(
    "stopped customers",
    f"""SELECT g.*, {_LAST_ORDER} AS last_order_date FROM (
            SELECT c.id, c.name, coalesce(s.orders, 0) AS orders, s.eggs, s.credited,
                   coalesce(s.sold, 0) AS sold, coalesce(s.sold_before, 0) AS sold_before
            FROM customers c LEFT JOIN ({_CUSTOMER_SUMS}) s ON s.id = c.id
            WHERE c.farm_id = :farm AND c.status = 'active') g
        WHERE g.orders = 0 AND {_LAST_ORDER} IS NOT NULL""",
    _LARGEST_FIRST,
    descending=True,
)
_NO_ID = UUID(int=0)  # Stands for "no product" or "no grade", since a cursor cannot hold a null.


def _by_line(noun: str) -> Listing:
    sold = "sum(CAST(quantity AS bigint) * unit_price_minor)"
    return Listing(
        f"sales by {noun}",
        f"""SELECT g.*, (SELECT name FROM {noun}s WHERE farm_id = :farm AND id = g.id) FROM (
                SELECT coalesce({noun}_id, '{_NO_ID}') AS id,
                       sum(CAST(quantity AS bigint) * eggs_per_unit) {_NOW} AS eggs,
                       sum(quantity) FILTER (WHERE day >= :date_from AND eggs_per_unit IS NULL)
                           AS quantity,
                       coalesce({sold} {_NOW}, 0) AS sold,
                       coalesce({sold} {_BEFORE}, 0) AS sold_before
                FROM (SELECT *, sold_on AS day FROM order_lines WHERE farm_id = :farm) l
                WHERE day BETWEEN :previous_from AND :date_to GROUP BY {noun}_id) g
            WHERE true""",
        _LARGEST_FIRST,
        descending=True,
    )


_LISTINGS = {"customer": _BY_CUSTOMER, "product": _by_line("product"), "grade": _by_line("grade")}


class SummaryQuery(Dates, PageQuery):
    group_by: GroupBy = Field(
        "month", description="`day`, `week`, `month`, `customer`, `product` or `grade`."
    )
    stopped_only: bool = Field(
        False, description="By customer: only those who ordered before the period and not in it."
    )


@dataclass(slots=True)
class SalesTotals:
    date_from: date
    date_to: date
    orders: int
    eggs: int
    sales: Money
    credited: Money
    net: Money


@dataclass(slots=True)
class SalesGroup:
    """A null is a figure that this grouping lacks: credit notes, for one, have no product."""

    id: Id | None = None
    name: str | None = None
    date_from: date | None = None
    date_to: date | None = None
    orders: int | None = None
    eggs: int | None = None
    quantity: int | None = None  # Of goods that are not counted in eggs.
    sales: Money | None = None
    credited: Money | None = None
    net: Money | None = None
    previous_sales: Money | None = None
    change: Money | None = None
    change_percent: float | None = None
    last_order_date: date | None = None


@dataclass(slots=True)
class SalesSummary(Page[SalesGroup]):
    items: list[SalesGroup]
    group_by: GroupBy
    totals: SalesTotals
    previous_totals: SalesTotals
    change: Money
    change_percent: float | None


@reports
async def read(tx: Tx, query: SummaryQuery) -> SalesSummary:
    """The period defaults to this month so far. Days come in order, other groups largest first."""
    tx.require(SALES_ACCESS, "see sales figures")
    if query.stopped_only and query.group_by != "customer":
        raise Invalid("invalid_input", "stopped_only needs group_by `customer`.")
    period = Period.asked(query, tx.today)
    previous = period.previous()
    dates = {
        "previous_from": previous.date_from,
        "date_from": period.date_from,
        "date_to": period.date_to,
    }

    def show(tx: Tx, row: Row) -> SalesGroup:
        group = _group(tx, row)
        if query.group_by in ("day", "week", "month"):
            part = period.part_at(row["start"], query.group_by)
            group.date_from, group.date_to = part.date_from, part.date_to
        return group

    listing = _STOPPED if query.stopped_only else _LISTINGS.get(query.group_by, _BY_TIME)
    page = await listing.page(tx, query, show, step=query.group_by, **dates)
    sums = {row[0]: [int(each) for each in row[1:]] for row in await tx.all(_TOTALS, **dates)}
    now, before = sums.get(True, [0] * 4), sums.get(False, [0] * 4)
    totals = _totals(tx, period, *now), _totals(tx, previous, *before)
    return extended(page, SalesSummary, query.group_by, *totals, *_change(tx, now[2], before[2]))


def _totals(
    tx: Tx, period: Period, orders: int, eggs: int, sold: int, credited: int
) -> SalesTotals:
    amounts = tx.money(sold), tx.money(credited), tx.money(sold - credited)
    return SalesTotals(period.date_from, period.date_to, orders, eggs, *amounts)


def _group(tx: Tx, row: Row) -> SalesGroup:
    sold = int(row["sold"])
    group = SalesGroup(
        id=None if row.get("id") == _NO_ID else row.get("id"),
        name=row.get("name"),
        eggs=int(row["eggs"] or 0),
        quantity=row.get("quantity"),
        sales=tx.money(sold),
        last_order_date=row.get("last_order_date"),
    )
    if "orders" in row:
        credited = int(row["credited"] or 0)
        group.orders = int(row["orders"])
        group.credited, group.net = tx.money(credited), tx.money(sold - credited)
    if "sold_before" in row:
        group.previous_sales = tx.money(row["sold_before"])
        group.change, group.change_percent = _change(tx, sold, int(row["sold_before"]))
    return group


def _change(tx: Tx, now: int, before: int) -> tuple[Money, float | None]:
    return tx.money(now - before), round((now - before) * 100 / before, 1) if before else None
