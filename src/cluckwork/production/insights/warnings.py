"""Flocks whose laying, deaths, feed or water have moved from their own recent days."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from cluckwork.core.inputs import Input
from cluckwork.core.messages import Message, msg
from cluckwork.core.notices import short
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.flocks import FlockFilter
from cluckwork.production.insights import changes, recent
from cluckwork.production.supplies.usage import FEED_KG

HISTORY_DAYS = 56
STALE_DAYS = 7  # Figures older than this are no longer news.

Sign = Literal["fall_in_lay", "rise_in_deaths", "fall_in_feed", "fall_in_water"]
Measure = Literal["hen_day_rate", "deaths_a_day", "feed_grams_per_bird", "water_ml_per_bird"]

_TOLD = {
    "fall_in_lay": msg("{flock} has laid {now}% since {day}, against its usual {usual}%."),
    "rise_in_deaths": msg(
        "{flock} has lost {now} birds a day since {day}, against its usual {usual}."
    ),
    "fall_in_feed": msg(
        "{flock} has eaten {now} g a bird since {day}, against its usual {usual} g."
    ),
    "fall_in_water": msg(
        "{flock} has drunk {now} ml a bird since {day}, against its usual {usual} ml."
    ),
}
_FEED = f"""
    SELECT flock_id, array_agg(day - CAST(:today AS date)) AS days, array_agg(kg) AS kg FROM (
        SELECT flock_id, day, CAST(sum(kg) AS float8) AS kg FROM {FEED_KG} f
        WHERE day >= :since AND flock_id = ANY(:flocks) GROUP BY 1, 2) d
    GROUP BY 1
"""


class WarningsQuery(Input):
    flock: FlockFilter = None


@dataclass(slots=True, kw_only=True)
class FlockWarning:
    flock_id: Id
    flock: str
    sign: Sign
    since: date
    measure: Measure
    usual: float
    recent: float

    def told(self) -> Message:
        scale = 100 if self.sign == "fall_in_lay" else 1
        now, usual = (Decimal(f"{scale * each:.1f}") for each in (self.recent, self.usual))
        figures = {"flock": short(self.flock), "day": self.since, "now": now, "usual": usual}
        return Message(_TOLD[self.sign].template, figures)


@dataclass(slots=True)
class Warnings:
    warnings: list[FlockWarning]
    flocks_checked: int
    flocks_with_too_few_days: int


async def find(tx: Tx, query: WarningsQuery) -> Warnings:
    rows = await recent.days_of(tx, query.flock, HISTORY_DAYS, water=True)
    fewest = changes.FEWEST_USUAL_DAYS + changes.SPELLS[0]
    known = [r for r in rows if len(r["days"] or ()) >= fewest and r["days"][-1] >= -STALE_DAYS]
    since = tx.today - timedelta(HISTORY_DAYS)
    fed = await tx.all(_FEED, since=since, flocks=[row["id"] for row in known])
    feed = {id: dict(zip(days, kg, strict=True)) for id, days, kg in fed}
    found = [each for row in known for each in _of_flock(tx, row, feed.get(row["id"], {}))]
    return Warnings(found, len(known), len(rows) - len(known))


read = reports(find)


def _of_flock(tx: Tx, row: Row, feed_kg: dict[int, float | None]) -> Iterator[FlockWarning]:
    def warning(
        sign: Sign, measure: Measure, days: list[int], change: changes.Change
    ) -> FlockWarning:
        digits = 3 if measure == "hen_day_rate" else 1
        return FlockWarning(
            flock_id=row["id"],
            flock=row["name"],
            sign=sign,
            since=tx.today + timedelta(days[-change.days]),
            measure=measure,
            usual=round(change.usual, digits),
            recent=round(change.recent, digits),
        )

    days, birds = row["days"], row["birds"]
    if change := changes.fall(row["rates"], changes.LEAST_FALL_IN_LAY):
        yield warning("fall_in_lay", "hen_day_rate", days, change)
    if change := changes.rise_in_deaths(row["deaths"], birds[-1]):
        yield warning("rise_in_deaths", "deaths_a_day", days, change)
    intakes: list[tuple[Sign, Measure, list[float | None]]] = [
        ("fall_in_feed", "feed_grams_per_bird", [feed_kg.get(day) for day in days]),
        ("fall_in_water", "water_ml_per_bird", row["water"]),
    ]
    for sign, measure, amounts in intakes:
        each_day = zip(days, amounts, birds, strict=True)
        per_bird = {
            day: 1000 * amount / alive for day, amount, alive in each_day if amount is not None
        }
        change = changes.fall(list(per_bird.values()), least_share=changes.LEAST_SHARE_OF_INTAKE)
        if change and max(per_bird) >= -STALE_DAYS:
            yield warning(sign, measure, list(per_bird), change)
