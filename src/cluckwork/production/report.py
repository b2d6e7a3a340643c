"""The production report. Rates divide sums, and a day with no entry is missing, not zero."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.paging import Cursors, Page, PageQuery
from cluckwork.core.periods import DAY, Period
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.production.entries.counts import hen_day_rate
from cluckwork.production.flocks import FlockFilter
from cluckwork.production.insights import ages, standards
from cluckwork.production.insights.recent import chosen_flocks
from cluckwork.production.report_queries import BY_FLOCK, BY_GRADE, BY_PERIOD

DEFAULT_DAYS = 7

GroupBy = Annotated[Literal["flock", "grade", "day", "week", "month", "age_week"], AnyCase]

_CURSORS = Cursors("production by date", [date])


class ProductionQuery(Dates, PageQuery):
    flock: FlockFilter = None
    group_by: GroupBy = Field(
        "flock", description="`flock`, `grade`, `day`, `week`, `month` or `age_week`."
    )
    missing_only: bool = Field(False, description="Only flocks with a day that is not submitted.")

    @model_validator(mode="after")
    def _missing_by_flock(self) -> Self:
        if self.missing_only and self.group_by != "flock":
            raise ValueError("missing_only needs group_by `flock`")
        return self


@dataclass(slots=True)
class Figures:
    date_from: date
    date_to: date
    eggs: int
    hen_days: int
    hen_day_rate: float | None
    losses: int
    cracked: int
    dirty: int
    discarded: int
    deaths: int
    entries: int
    draft_entries: int
    missing_entries: int
    feed_grams_per_bird: float | None  # A day, over the days on which any was recorded.
    water_ml_per_bird: float | None


@dataclass(slots=True)
class FlockFigures(Figures):
    flock_id: Id
    flock: str
    previous_hen_day_rate: float | None
    age_week: int | None  # On the last day.
    standard_rate: float | None


@dataclass(slots=True)
class AgeFigures(Figures):
    age_week: int
    standard_rate: float | None
    last_flock_rate: float | None  # Of the flock that had its house before, at this age.


@dataclass(slots=True)
class GradeFigures:
    grade_id: Id
    grade: str
    eggs: int


@dataclass(slots=True)
class Production(Page[FlockFigures | AgeFigures | GradeFigures | Figures]):
    items: list[FlockFigures | AgeFigures | GradeFigures | Figures]
    group_by: GroupBy
    totals: Figures
    previous: Figures


@reports
async def read(tx: Tx, query: ProductionQuery) -> Production:
    among = await chosen_flocks(tx, query.flock)
    aged = await ages.flock_asked(tx, among) if query.group_by == "age_week" else None
    period = (
        ages.period_asked(tx, query, aged) if aged else Period.asked(query, tx.today, DEFAULT_DAYS)
    )
    totals, previous = await _figures_of(tx, [period, period.previous()], among)
    page: Page[Any]
    if query.group_by == "flock":
        page = await _flock_page(tx, query, period, among)
    elif query.group_by == "grade":
        page = await _grade_page(tx, query, period, among)
    elif query.group_by == "age_week":
        assert aged
        page = await _age_page(tx, query, period, aged)
    else:
        page = await _date_page(
            tx, query, period, partial(period.part_at, step=query.group_by), among
        )
    return extended(page, Production, query.group_by, totals, previous)


async def _flock_page(
    tx: Tx, query: ProductionQuery, period: Period, among: list[UUID] | None
) -> Page[FlockFigures]:
    def show(tx: Tx, row: Row) -> FlockFigures:
        ages_of[row["flock_id"]] = (row["breed"], row["hatch_date"])
        return FlockFigures(
            **_figures(period, row),
            flock_id=row["flock_id"],
            flock=row["name"],
            previous_hen_day_rate=hen_day_rate(row["earlier_eggs"], row["earlier_hen_days"]),
            age_week=row["hatch_date"] and standards.age_week(row["hatch_date"], last_day),
            standard_rate=None,
        )

    ages_of: dict[UUID, tuple[str | None, date | None]] = {}
    earlier, last_day = period.previous(), min(period.date_to, tx.today)
    page = await BY_FLOCK.page(
        tx,
        query,
        show,
        date_from=period.date_from,
        date_to=period.date_to,
        earlier_from=earlier.date_from,
        earlier_to=earlier.date_to,
        among=among,
        missing_only=query.missing_only,
    )
    known = await standards.load(tx, [breed for breed, hatched in ages_of.values() if hatched])
    for each in page.items:
        each.standard_rate = known.rate_on(*ages_of[each.flock_id], last_day)
    return page


async def _age_page(tx: Tx, query: ProductionQuery, period: Period, flock: Row) -> Page[AgeFigures]:
    hatched = flock["hatch_date"]
    page = await _date_page(
        tx, query, period, partial(ages.week_at, hatched, period), [flock["id"]]
    )
    known = await standards.load(tx, [flock["breed"]])
    earlier_rates = await ages.rates_of_last_flock(tx, flock)
    weeks = [
        extended(
            each,
            AgeFigures,
            age_week=(week := standards.age_week(hatched, each.date_from)),
            standard_rate=known.rate_on(flock["breed"], hatched, each.date_from),
            last_flock_rate=earlier_rates.get(week),
        )
        for each in page.items
    ]
    return Page(weeks, page.complete, page.next_cursor)


async def _grade_page(
    tx: Tx, query: ProductionQuery, period: Period, among: list[UUID] | None
) -> Page[GradeFigures]:
    def show(tx: Tx, row: Row) -> GradeFigures:
        return GradeFigures(row["grade_id"], row["grade"], row["eggs"])

    return await BY_GRADE.page(
        tx, query, show, date_from=period.date_from, date_to=period.date_to, among=among
    )


async def _date_page(
    tx: Tx,
    query: ProductionQuery,
    period: Period,
    part_at: Callable[[date], Period],
    among: list[UUID] | None,
) -> Page[Figures]:
    filters = [tx.farm.id, period, query.group_by, among]
    (day,) = _CURSORS.read(filters, query.cursor) if query.cursor else (period.date_from,)
    last_day = min(period.date_to, tx.today)
    parts: list[Period] = []
    while day <= last_day and len(parts) < query.limit:
        parts.append(part_at(day))
        day = parts[-1].date_to + DAY
    cursor = _CURSORS.write(filters, [day]) if day <= last_day else None
    return Page(await _figures_of(tx, parts, among), cursor is None, cursor)


async def _figures_of(tx: Tx, periods: list[Period], among: list[UUID] | None) -> list[Figures]:
    rows = await tx.all(
        BY_PERIOD,
        starts=[period.date_from for period in periods],
        ends=[period.date_to for period in periods],
        among=among,
    )
    return [Figures(**_figures(period, row)) for period, row in zip(periods, rows, strict=True)]


def _figures(period: Period, row: Row) -> dict[str, Any]:
    summed = ("eggs", "hen_days", "cracked", "dirty", "discarded", "deaths", "entries")
    sums = {name: row[name] or 0 for name in summed}
    drafts = row["drafts"] or 0
    return sums | {
        "date_from": period.date_from,
        "date_to": period.date_to,
        "hen_day_rate": hen_day_rate(sums["eggs"], sums["hen_days"]),
        "losses": sums["cracked"] + sums["dirty"] + sums["discarded"],
        "draft_entries": drafts,
        "missing_entries": (row["due"] or 0) - sums["entries"] - drafts,
        "feed_grams_per_bird": _per_bird(row["feed"], row["fed"]),
        "water_ml_per_bird": _per_bird(row["water"], row["watered"]),
    }


def _per_bird(amount: Decimal | None, hen_days: int | None) -> float | None:
    return round(float(amount * 1000 / hen_days), 1) if amount is not None and hen_days else None
