"""Sales over a period against the period before, in total and by group."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from cluckwork.commerce import walk_in
from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.orders.lines import plain
from cluckwork.commerce.receivables import summary_queries as queries
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Page, PageQuery
from cluckwork.core.periods import Period
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

GroupBy = Annotated[Literal["day", "week", "month", "customer", "product", "grade"], AnyCase]

SILENT_DAYS = 30


class SummaryQuery(Dates, PageQuery):
    group_by: GroupBy | None = Field(
        None, description="`day`, `week`, `month` (default), `customer`, `product` or `grade`."
    )
    customer: CustomerFilter = None
    stopped_only: bool = Field(
        False, description="Only customers who ordered before the period and not in it."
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
    quantity: int | float | None = None  # Of goods that are not counted in eggs.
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
    tx.require(SALES_ACCESS, msg("see sales figures"))
    group_by = query.group_by or ("customer" if query.stopped_only else "month")
    if query.stopped_only and group_by != "customer":
        raise Invalid(
            "invalid_input",
            msg("{field} can only be grouped by customer.", field=FieldName("stopped_only")),
        )
    # Early in a month, nearly everyone would seem to have stopped.
    period = Period.asked(query, tx.today, SILENT_DAYS if query.stopped_only else None)
    customer = await customers.filter_id(tx, query.customer)
    previous = period.previous()
    params = {
        "customer": customer,
        "previous_from": previous.date_from,
        "date_from": period.date_from,
        "date_to": period.date_to,
    }

    def show(tx: Tx, row: Row) -> SalesGroup:
        group = _group(tx, row)
        if group_by in ("day", "week", "month"):
            part = period.part_at(row["start"], group_by)
            group.date_from, group.date_to = part.date_from, part.date_to
        return group

    one = customer is not None
    listing = queries.stopped(one) if query.stopped_only else queries.groups(group_by, one)
    page = await listing.page(tx, query, show, step=group_by, **params)
    rows = await tx.all(queries.totals(one), **params)
    sums = {row[0]: [int(each) for each in row[1:]] for row in rows}
    now, before = sums.get(True, [0] * 4), sums.get(False, [0] * 4)
    totals = _totals(tx, period, *now), _totals(tx, previous, *before)
    return extended(page, SalesSummary, group_by, *totals, *_change(tx, now[2], before[2]))


def _totals(
    tx: Tx, period: Period, orders: int, eggs: int, sold: int, credited: int
) -> SalesTotals:
    amounts = tx.money(sold), tx.money(credited), tx.money(sold - credited)
    return SalesTotals(period.date_from, period.date_to, orders, eggs, *amounts)


def _group(tx: Tx, row: Row) -> SalesGroup:
    sold = int(row["sold"])
    group = SalesGroup(
        id=None if row.get("id") in (queries.NO_ID, walk_in.ID) else row.get("id"),
        name=row.get("name"),
        eggs=int(row["eggs"] or 0),
        quantity=None if row.get("quantity") is None else plain(row["quantity"]),
        sales=tx.money(sold),
        last_order_date=row.get("last_order_date"),
    )
    if "orders" in row:
        credited = int(row["credited"] or 0)
        group.orders = int(row["orders"])
        group.credited, group.net = tx.money(credited), tx.money(sold - credited)
    if "sold_before" in row:
        group.previous_sales = tx.money(int(row["sold_before"]))
        group.change, group.change_percent = _change(tx, sold, int(row["sold_before"]))
    return group


def _change(tx: Tx, now: int, before: int) -> tuple[Money, float | None]:
    return tx.money(now - before), round((now - before) * 100 / before, 1) if before else None
