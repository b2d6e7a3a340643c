"""Each flock's eggs on each day ahead: its fitted rate, its birds and its mix of grades."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cluckwork.core.inputs import Ref
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.insights import curve, recent, standards

MIX_DAYS = 14
STALE_DAYS = 28

_MIX = """
    SELECT e.flock_id, g.grade_id, CAST(sum(g.quantity * g.eggs_per_unit) AS float8)
    FROM daily_entries e JOIN entry_grades g ON g.farm_id = e.farm_id AND g.entry_id = e.id
    WHERE e.farm_id = :farm AND e.status = 'submitted' AND e.entry_date >= :since GROUP BY 1, 2
"""
_WITHDRAWN = """
    SELECT flock_id, date_from - CAST(:today AS date), date_to - CAST(:today AS date)
    FROM withdrawals WHERE farm_id = :farm AND status = 'recorded' AND date_to >= :today
"""


@dataclass(slots=True, kw_only=True)
class Outlook:
    """Days count from today, which is 0."""

    flock: Row
    curve: curve.Curve | None
    uses_standard: bool
    last_entry: int
    survival: float  # Of a day.
    shares: dict[UUID, float]  # Of the eggs laid, by grade. Losses are in none.
    withdrawn: list[range]

    def birds(self, day: int) -> float:
        return float(self.flock["live_birds"] * self.survival**day)

    def eggs(self, day: int) -> float:
        return self.birds(day) * self.curve.rate(day - self.last_entry) if self.curve else 0

    def margin(self, days: range) -> float:
        if not self.curve:
            return 0
        hen_days = self.birds((days.start + days.stop) // 2) * len(days)
        return hen_days * self.curve.margin([day - self.last_entry for day in days])

    def is_still_to_stock(self, day: int) -> bool:
        """Not yet in stock, and not withheld for medicine."""
        recorded = day == 0 and 0 in (self.flock["days"] or ())
        return not recorded and not any(day in days for days in self.withdrawn)


async def of_flocks(tx: Tx, flock: Ref | None) -> list[Outlook]:
    rows = await recent.days_of(tx, flock, curve.HISTORY_DAYS)
    known = await standards.load(tx, [row["breed"] for row in rows])
    mixes: dict[UUID | None, dict[UUID, float]] = defaultdict(lambda: defaultdict(float))
    for flock_id, grade_id, eggs in await tx.all(_MIX, since=tx.today - timedelta(MIX_DAYS)):
        mixes[flock_id][grade_id] += eggs
        mixes[None][grade_id] += eggs  # The farm's mix serves a flock that has graded none.
    withdrawn = defaultdict(list)
    for flock_id, first, last in await tx.all(_WITHDRAWN):
        withdrawn[flock_id].append(range(first, last + 1))
    return [
        _outlook(
            tx, row, known.of(row["breed"]), mixes[row["id"]] or mixes[None], withdrawn[row["id"]]
        )
        for row in rows
    ]


def _outlook(
    tx: Tx,
    row: Row,
    standard: standards.Standard | None,
    mix: dict[UUID, float],
    withdrawn: list[range],
) -> Outlook:
    # Today's entry may be only the first collection.
    days = [day for day in row["days"] or () if day < 0]
    last = days[-1] if days else 0
    age = (tx.today - row["hatch_date"]).days + last if row["hatch_date"] else None
    uses_standard = bool(standard and age is not None and standard.covers(age // 7))

    def standard_rate(day: float) -> float:
        assert standard and age is not None
        return standard.rate((age + day) / 7 - 0.5)  # A week's figure is that of its middle.

    points = [(day - last, rate) for day, rate in zip(days, row["rates"] or (), strict=False)]
    fitted = curve.fit(points, age, standard_rate if uses_standard else None)
    sellable = (1 - (row["lost"] or 0)) / (sum(mix.values()) or 1)
    return Outlook(
        flock=row,
        curve=fitted if last >= -STALE_DAYS else None,
        uses_standard=uses_standard,
        last_entry=last,
        survival=1 - sum(row["deaths"]) / sum(row["birds"]) if days else 1,
        shares={grade_id: eggs * sellable for grade_id, eggs in mix.items()},
        withdrawn=withdrawn,
    )
