"""A breed's standard: the laying rate that its breeder expects in each week of age."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Literal

from cluckwork.core import clock
from cluckwork.core.data_sets import DataSet
from cluckwork.core.errors import Invalid
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.standards import breed_standards

MAX_AGE_WEEK = 260

_OF_BREEDS = """
    SELECT breed_key, age_week, lay_rate, feed_grams FROM breed_standards
    WHERE farm_id = :farm AND breed_key = ANY(:keys) ORDER BY breed_key, age_week
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Week:
    age_week: int
    lay_rate: float
    feed_grams: float | None = None


class Standard:
    def __init__(self, weeks: Sequence[Week]) -> None:
        self.weeks = weeks
        self._ages = [week.age_week for week in weeks]

    def covers(self, age_week: int) -> bool:
        return self._ages[0] <= age_week <= self._ages[-1]

    def rate(self, age_week: float) -> float:
        """A straight line between the weeks that the table has, and level beyond its ends."""
        at = bisect_left(self._ages, age_week)
        before, after = self.weeks[max(at - 1, 0)], self.weeks[min(at, len(self.weeks) - 1)]
        share = (age_week - before.age_week) / (after.age_week - before.age_week or 1)
        return before.lay_rate + share * (after.lay_rate - before.lay_rate)


def age_week(hatch_date: date, day: date) -> int:
    """Whole weeks since hatching: a bird of 140 to 146 days is in week 20."""
    return (day - hatch_date).days // 7


class Standards(dict[str, Standard]):
    def of(self, breed: str | None) -> Standard | None:
        return self.get(name_key(breed)) if breed else None

    def rate_on(self, breed: str | None, hatch_date: date | None, day: date) -> float | None:
        standard = self.of(breed)
        if standard and hatch_date and standard.covers(week := age_week(hatch_date, day)):
            return round(standard.rate(week), 4)
        return None


async def load(tx: Tx, breeds: Iterable[str | None]) -> Standards:
    keys = list({name_key(breed) for breed in breeds if breed})
    weeks = defaultdict(list)
    for key, age, rate, feed in await tx.all(_OF_BREEDS, keys=keys) if keys else ():
        weeks[key].append(Week(age_week=age, lay_rate=rate, feed_grams=feed))
    return Standards({key: Standard(each) for key, each in weeks.items()})


async def store(
    tx: Tx, breed: str, weeks: Sequence[Week]
) -> Literal["created", "updated", "unchanged"]:
    """Replace the breed's whole table."""
    weeks = sorted(weeks, key=lambda week: week.age_week)
    possible = all(0 <= w.age_week <= MAX_AGE_WEEK and 0 <= w.lay_rate <= 1 for w in weeks)
    if not weeks or not possible or len({week.age_week for week in weeks}) < len(weeks):
        raise Invalid(
            "invalid_input",
            msg(
                "A standard has one row for each week of age, up to {most}, "
                "and no laying rate above one egg a day.",
                most=MAX_AGE_WEEK,
            ),
        )
    await tx.advisory_lock("breed standards")
    old, key = (await load(tx, [breed])).of(breed), name_key(breed)
    if old and old.weeks == weeks:
        return "unchanged"
    await tx.execute(
        "DELETE FROM breed_standards WHERE farm_id = :farm AND breed_key = :key", key=key
    )
    await tx.insert(
        breed_standards, [{"breed_key": key, "breed": breed} | asdict(w) for w in weeks]
    )
    tx.audit(
        "breed_standard", clock.new_id(), "updated" if old else "created", after={"name": breed}
    )
    return "updated" if old else "created"


KIND = RecordKind(
    name="breed_standard",
    noun=msg("breed standard"),
    exports=[
        DataSet(
            name="breed-standard",
            about=msg("Breeds' standards, by week of age."),
            table="breed_standards",
            columns="r.breed, r.age_week, round(CAST(r.lay_rate * 100 AS numeric), 2) AS lay_rate, "
            "CAST(r.feed_grams AS numeric) AS feed_grams",
            order="r.breed_key, r.age_week",
        )
    ],
)
