"""Profit over a period against the period before, by month, category or flock."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.amounts import half_up
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.money import Money
from cluckwork.core.paging import Cursors, Page, PageQuery
from cluckwork.core.periods import DAY, Period
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access
from cluckwork.costs.profit import sums
from cluckwork.costs.profit.sums import Sum
from cluckwork.production.supplies.measures import ShownQuantity, plain
from cluckwork.production.units import STARTING_UNITS

MAX_NOT_COSTED = 20

GroupBy = Annotated[Literal["month", "category", "flock"], AnyCase]

_CURSORS = Cursors("profit", [int])
_TABLES = {"category": "expense_categories", "flock": "flocks"}
_TRAY = "SELECT eggs FROM units WHERE farm_id = :farm AND name_key = 'tray'"
_NOT_COSTED = f"""
    SELECT s.name, sum(u.quantity), s.unit FROM (
        SELECT supply_id, uncovered AS quantity, use_date FROM supply_uses
        WHERE farm_id = :farm AND uncovered > 0
        UNION ALL
        SELECT supply_id, quantity, use_date FROM supply_draws
        WHERE farm_id = :farm AND use_date < counts_on AND counts_on > :date_to) u
    JOIN supplies s ON s.farm_id = :farm AND s.id = u.supply_id
    WHERE u.use_date BETWEEN :date_from AND :date_to
    GROUP BY s.id, s.name, s.unit ORDER BY s.id LIMIT {MAX_NOT_COSTED}
"""


class ProfitQuery(Dates, PageQuery):
    group_by: GroupBy = Field("month", description="`month`, `category` or `flock`.")


@dataclass(slots=True, kw_only=True)
class ProfitTotals:
    date_from: date
    date_to: date
    sales: Money  # Less credit notes.
    costs: Money
    profit: Money
    supplies_used: Money
    expenses: Money
    write_offs: Money
    eggs: int  # Laid.
    feed_cost: Money
    feed_cost_per_dozen: Money | None
    cost_per_dozen: Money | None  # Without the cost of bought-in eggs.
    cost_per_tray: Money | None


@dataclass(slots=True, kw_only=True)
class ProfitGroup:
    """A null is a figure that this grouping lacks: sales, for one, have no flock.

    The group with no name holds the write-offs, and by flock all costs that name no flock.
    """

    id: Id | None = None
    name: str | None = None
    date_from: date | None = None
    date_to: date | None = None
    sales: Money | None = None
    costs: Money
    profit: Money | None = None
    previous_costs: Money | None = None
    eggs: int | None = None
    feed_cost: Money | None = None
    feed_cost_per_dozen: Money | None = None
    cost_per_dozen: Money | None = None


@dataclass(slots=True)
class NotCosted:
    """Used in the period, and not covered by a purchase by its end."""

    supply: str
    quantity: ShownQuantity
    unit: str


@dataclass(slots=True, kw_only=True)
class Profit(Page[ProfitGroup]):
    items: list[ProfitGroup]
    group_by: GroupBy
    totals: ProfitTotals
    previous_totals: ProfitTotals
    change: Money  # In profit.
    not_costed: list[NotCosted]


async def profit(tx: Tx, query: ProfitQuery) -> Profit:
    """The period defaults to this month so far. Months come in order, others costliest first."""
    access.require_role(tx)
    period = Period.asked(query, tx.today)
    found = await sums.read(tx, period, query.group_by)
    now, before = [s for s in found if s.month], [s for s in found if not s.month]
    tray = await tx.value(_TRAY) or STARTING_UNITS["tray"]
    if query.group_by == "month":
        groups = list(_by_month(tx, period, now))
    else:
        groups = await _by_name(tx, period, query.group_by, found)
    filters = [tx.farm.id, period, query.group_by]
    (start,) = _CURSORS.read(filters, query.cursor) if query.cursor else (0,)
    end = start + query.limit
    uncovered = await tx.all(_NOT_COSTED, date_from=period.date_from, date_to=period.date_to)
    return Profit(
        items=groups[start:end],
        complete=end >= len(groups),
        next_cursor=_CURSORS.write(filters, [end]) if end < len(groups) else None,
        group_by=query.group_by,
        totals=_totals(tx, period, now, tray),
        previous_totals=_totals(tx, period.previous(), before, tray),
        change=tx.money(_profit(now) - _profit(before)),
        not_costed=[NotCosted(name, plain(quantity), unit) for name, quantity, unit in uncovered],
    )


read = reports(profit)


def _profit(parts: list[Sum]) -> int:
    return sum(each.sales - each.costs for each in parts)


def _totals(tx: Tx, period: Period, parts: list[Sum], tray: int = 0) -> ProfitTotals:
    def total(name: str) -> int:
        return sum(getattr(each, name) for each in parts)

    def cost_of(eggs: int, cost_minor: int) -> Money | None:
        laid = total("eggs")
        return tx.money(half_up(Fraction(cost_minor * eggs, laid))) if laid and eggs else None

    laying_costs = total("costs") - total("bought_eggs")
    return ProfitTotals(
        date_from=period.date_from,
        date_to=period.date_to,
        sales=tx.money(total("sales")),
        costs=tx.money(total("costs")),
        profit=tx.money(_profit(parts)),
        supplies_used=tx.money(total("supplies_used")),
        expenses=tx.money(total("expenses")),
        write_offs=tx.money(total("write_offs")),
        eggs=total("eggs"),
        feed_cost=tx.money(total("feed")),
        feed_cost_per_dozen=cost_of(12, total("feed")),
        cost_per_dozen=cost_of(12, laying_costs),
        cost_per_tray=cost_of(tray, laying_costs),
    )


def _by_month(tx: Tx, period: Period, parts: list[Sum]) -> Iterator[ProfitGroup]:
    by_month = defaultdict(list)
    for each in parts:
        by_month[each.month].append(each)
    day = period.date_from
    while day <= period.date_to:
        month = period.part_at(day, "month")
        totals = _totals(tx, month, by_month[day.replace(day=1)])
        group = _with_eggs(totals)
        group.date_from, group.date_to = month.date_from, month.date_to
        group.sales, group.profit = totals.sales, totals.profit
        yield group
        day = month.date_to + DAY


async def _by_name(tx: Tx, period: Period, group_by: str, parts: list[Sum]) -> list[ProfitGroup]:
    by_id: dict[UUID | None, list[Sum]] = defaultdict(list)
    for each in parts:
        if each.costs or (each.eggs and group_by == "flock"):
            by_id[each.flock_id if group_by == "flock" else each.category_id].append(each)
    query = f"SELECT id, name FROM {_TABLES[group_by]} WHERE farm_id = :farm AND id = ANY(:ids)"
    names = {row["id"]: row["name"] for row in await tx.all(query, ids=list(by_id))}
    ranked = []
    for id, own in by_id.items():
        now = [each for each in own if each.month]
        totals = _totals(tx, period, now)
        group = _with_eggs(totals) if group_by == "flock" else ProfitGroup(costs=totals.costs)
        group.id, group.name = id, names.get(id)
        group.previous_costs = tx.money(sum(each.costs for each in own if not each.month))
        ranked.append(((id is None, -sum(each.costs for each in now), group.name), group))
    return [group for _, group in sorted(ranked, key=lambda each: each[0])]


def _with_eggs(totals: ProfitTotals) -> ProfitGroup:
    return ProfitGroup(
        costs=totals.costs,
        eggs=totals.eggs,
        feed_cost=totals.feed_cost,
        feed_cost_per_dozen=totals.feed_cost_per_dozen,
        cost_per_dozen=totals.cost_per_dozen,
    )
