"""A flock's weeks of age, for the production report."""

from datetime import date, timedelta
from uuid import UUID

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Dates
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.entries.counts import hen_day_rate
from cluckwork.production.insights.standards import age_week

DEFAULT_WEEKS = 12

_CANDIDATES = """
    SELECT * FROM flocks WHERE farm_id = :farm
      AND coalesce(id = ANY(:among), status = 'active')
    LIMIT 2
"""
_EARLIER = """
    SELECT id, hatch_date FROM flocks
    WHERE farm_id = :farm AND house_key = :house AND placement_date < :placed
    ORDER BY placement_date DESC LIMIT 1
"""
_BY_WEEK = """
    SELECT (entry_date - CAST(:hatched AS date)) / 7, sum(total_eggs), sum(opening_birds)
    FROM daily_entries WHERE farm_id = :farm AND flock_id = :flock AND status = 'submitted'
    GROUP BY 1
"""


async def flock_asked(tx: Tx, among: list[UUID] | None) -> Row:
    rows = await tx.all(_CANDIDATES, among=among)
    if len(rows) != 1:
        raise Invalid(
            "invalid_input",
            msg("{field}: weeks of age are those of one flock. Name it.", field=FieldName("flock")),
        )
    if rows[0]["hatch_date"] is None:
        raise Invalid(
            "no_hatch_date",
            msg(
                'The age of "{name}" is not known. Edit the flock and give its {field}.',
                name=rows[0]["name"],
                field=FieldName("hatch_date"),
            ),
        )
    return rows[0]


def period_asked(tx: Tx, dates: Dates, flock: Row) -> Period:
    """With no dates, the flock's last whole weeks of age up to its latest day."""
    end = dates.date_to or min(tx.today, flock["depleted_on"] or tx.today)
    week = age_week(flock["hatch_date"], end) - DEFAULT_WEEKS + 1
    start = dates.date_from or flock["hatch_date"] + timedelta(weeks=week)
    return Period(min(end, max(start, flock["placement_date"])), end)


def week_at(hatched: date, period: Period, day: date) -> Period:
    start = hatched + timedelta(weeks=age_week(hatched, day))
    return Period(max(start, period.date_from), min(start + timedelta(6), period.date_to))


async def rates_of_last_flock(tx: Tx, flock: Row) -> dict[int, float | None]:
    """By week of age, for the flock that had this one's house before it."""
    last = await tx.first(_EARLIER, house=flock["house_key"], placed=flock["placement_date"])
    if last is None or last["hatch_date"] is None or not tx.caller.sees_flock(last["id"]):
        return {}
    weeks = await tx.all(_BY_WEEK, flock=last["id"], hatched=last["hatch_date"])
    return {week: hen_day_rate(eggs, hen_days) for week, eggs, hen_days in weeks}
