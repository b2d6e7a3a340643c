"""The production report. Rates divide sums, and a day with no entry is missing, not zero."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.paging import Cursors, Listing, Page, PageQuery
from cluckwork.core.periods import DAY, Period, Step
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.counts import hen_day_rate
from cluckwork.production.flocks import FlockFilter, flocks

DEFAULT_DAYS = 7

GroupBy = Annotated[Literal["flock", "day", "week", "month"], AnyCase]

_SUMS = """
    sum(total_eggs) AS eggs, sum(cracked) AS cracked, sum(dirty) AS dirty,
    sum(discarded) AS discarded, sum(deaths) AS deaths, sum(opening_birds) AS hen_days,
    count(*) AS entries
"""
_CURSORS = Cursors("production by date", [date])


def _entries(status: str, start: str, end: str, narrowed: bool) -> str:
    return f"""daily_entries WHERE farm_id = :farm AND status = '{status}'
        AND entry_date BETWEEN {start} AND {end} {"AND flock_id = ANY(:among)" if narrowed else ""}
    """


def _days_kept(start: str, end: str) -> str:
    """The days of a range, up to today, on which the flock `f` should have an entry."""
    last = f"LEAST(f.depleted_on, {end}, CAST(:today AS date))"
    return f"GREATEST(0, {last} - GREATEST(f.placement_date, {start}) + 1)"


def _by_period(narrowed: bool) -> str:
    days = ("p.date_from", "p.date_to")
    return f"""
        SELECT s.*, (SELECT count(*) FROM {_entries("draft", *days, narrowed)}) AS drafts,
            (SELECT sum({_days_kept(*days)}) FROM flocks f
             WHERE f.farm_id = :farm {"AND f.id = ANY(:among)" if narrowed else ""}) AS due
        FROM unnest(CAST(:starts AS date[]), CAST(:ends AS date[])) WITH ORDINALITY
             AS p (date_from, date_to, position),
             LATERAL (SELECT {_SUMS} FROM {_entries("submitted", *days, narrowed)}) s
        ORDER BY p.position
    """


def _by_flock(narrowed: bool) -> Listing:
    days, earlier = (":date_from", ":date_to"), (":earlier_from", ":earlier_to")
    select = f"""
        WITH sums AS MATERIALIZED (
            SELECT flock_id, {_SUMS} FROM {_entries("submitted", *days, narrowed)} GROUP BY 1),
        earlier AS MATERIALIZED (
            SELECT flock_id, sum(total_eggs) AS earlier_eggs, sum(opening_birds) AS earlier_hen_days
            FROM {_entries("submitted", *earlier, narrowed)} GROUP BY 1),
        unsent AS MATERIALIZED (
            SELECT flock_id, count(*) AS drafts
            FROM {_entries("draft", *days, narrowed)} GROUP BY 1)
        SELECT * FROM (
            SELECT f.id AS flock_id, f.name, f.name_key, {_days_kept(*days)} AS due
            FROM flocks f WHERE f.farm_id = :farm) f
        LEFT JOIN sums USING (flock_id) LEFT JOIN earlier USING (flock_id)
        LEFT JOIN unsent USING (flock_id)
        WHERE due > 0
    """
    filters = {"among": "flock_id = ANY(:among)", "missing_only": "due > coalesce(entries, 0)"}
    return Listing("production by flock", select, {"name_key": str, "flock_id": UUID}, filters)


_BY_PERIOD = {narrowed: _by_period(narrowed) for narrowed in (False, True)}
_BY_FLOCK = {narrowed: _by_flock(narrowed) for narrowed in (False, True)}


class ProductionQuery(Dates, PageQuery):
    flock: FlockFilter = None
    group_by: GroupBy = Field("flock", description="`flock`, `day`, `week` or `month`.")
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


@dataclass(slots=True)
class FlockFigures(Figures):
    flock_id: UUID
    flock: str
    previous_hen_day_rate: float | None


@dataclass(slots=True)
class Production:
    group_by: GroupBy
    totals: Figures
    previous: Figures
    items: list[FlockFigures | Figures]
    complete: bool
    next_cursor: str | None


@reports
async def read(tx: Tx, query: ProductionQuery) -> Production:
    period = Period.asked(query, tx.today, DEFAULT_DAYS)
    among = tx.caller.flock_ids
    if flock_id := await flocks.filter_id(tx, query.flock):
        among = [flock_id] if tx.caller.sees_flock(flock_id) else []
    totals, previous = await _figures_of(tx, [period, period.previous()], among)
    if query.group_by == "flock":
        page = await _flock_page(tx, query, period, among)
    else:
        page = await _date_page(tx, query, period, query.group_by, among)
    return Production(query.group_by, totals, previous, page.items, page.complete, page.next_cursor)


async def _flock_page(
    tx: Tx, query: ProductionQuery, period: Period, among: list[UUID] | None
) -> Page[Figures]:
    def show(tx: Tx, row: Row) -> Figures:
        return FlockFigures(
            **_figures(period, row),
            flock_id=row["flock_id"],
            flock=row["name"],
            previous_hen_day_rate=hen_day_rate(row["earlier_eggs"], row["earlier_hen_days"]),
        )

    earlier = period.previous()
    return await _BY_FLOCK[among is not None].page(
        tx,
        query,
        show,
        date_from=period.date_from,
        date_to=period.date_to,
        earlier_from=earlier.date_from,
        earlier_to=earlier.date_to,
        today=min(tx.today, period.date_to),
        among=among,
        missing_only=query.missing_only,
    )


async def _date_page(
    tx: Tx, query: ProductionQuery, period: Period, step: Step, among: list[UUID] | None
) -> Page[Figures]:
    filters = [tx.farm.id, period, step, among]
    (day,) = _CURSORS.read(filters, query.cursor) if query.cursor else (period.date_from,)
    last_day = min(period.date_to, tx.today)
    parts: list[Period] = []
    while day <= last_day and len(parts) < query.limit:
        parts.append(period.part_at(day, step))
        day = parts[-1].date_to + DAY
    cursor = _CURSORS.write(filters, [day]) if day <= last_day else None
    return Page(await _figures_of(tx, parts, among), cursor is None, cursor)


async def _figures_of(tx: Tx, periods: list[Period], among: list[UUID] | None) -> list[Figures]:
    rows = await tx.all(
        _BY_PERIOD[among is not None],
        starts=[period.date_from for period in periods],
        ends=[period.date_to for period in periods],
        today=tx.today,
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
    }
