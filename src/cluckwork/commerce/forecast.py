"""The eggs that the flocks should lay, and how many of each grade are free to promise."""

import math
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from pydantic import Field

from cluckwork.commerce.promises import MAX_DAYS_AHEAD
from cluckwork.commerce.promises import by_grade as promises_by_grade
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Dates, Ref
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.production.flocks import FlockFilter
from cluckwork.production.grades import grades
from cluckwork.production.insights import curve, outlook
from cluckwork.production.units import units

DEFAULT_DAYS = 28

METHOD = msg(
    "Each flock's recent laying rate is carried on along its own trend, leaning on its breed's "
    "standard if there is one, and multiplied by its birds. The outcome should be between low and "
    "high four times in five."
)
TOO_LITTLE = msg(
    "A flock has too little history, and no forecast, without {days} submitted days before today.",
    days=curve.FEWEST_DAYS,
)


class ForecastQuery(Dates):
    flock: FlockFilter = None
    grade: Ref | None = Field(None, validation_alias="grade_id", description="Only this grade.")
    unit: Ref | None = Field(None, description="Also give what is free in this unit.")


@dataclass(slots=True)
class Expected:
    """All null when there is too little history."""

    eggs: int | None
    low: int | None
    high: int | None


@dataclass(slots=True)
class FlockForecast(Expected):
    flock_id: Id
    flock: str
    basis: Literal["rising", "settled", "too_little_history"]
    uses_standard: bool


@dataclass(slots=True, kw_only=True)
class GradeForecast:
    grade_id: Id
    grade: str
    eggs: int
    promised: int | None  # On drafts and standing orders, up to date_to.
    free_to_promise: int | None  # On date_to; below zero if short. Null unless of the whole farm.
    free_in_unit: int | None


@dataclass(slots=True, kw_only=True)
class Forecast:
    date_from: date
    date_to: date
    totals: Expected
    grades: list[GradeForecast]
    flocks: list[FlockForecast]
    method: str


@reports
async def read(tx: Tx, query: ForecastQuery) -> Forecast:
    days = _days_asked(tx, query)
    grade_id = (await grades.find(tx, query.grade))["id"] if query.grade else None
    flocks = await outlook.of_flocks(tx, query.flock)
    laid = [[each.eggs(day) for day in range(days.stop)] for each in flocks]
    eggs = [sum(each[days.start :]) for each in laid]
    shares = [each.shares.get(grade_id, 0) if grade_id else 1 for each in flocks]
    parts = [
        (total * share, each.margin(days) * share) if each.curve else None
        for each, total, share in zip(flocks, eggs, shares, strict=True)
    ]
    known = [part for part in parts if part]
    totals = (sum(part[0] for part in known), math.hypot(*(part[1] for part in known)))

    whole_farm = query.flock is None and tx.caller.flock_ids is None
    promises = await promises_by_grade(tx, flocks, laid, days.stop - 1) if whole_farm else None
    _, unit_eggs = await units.measure(tx, query.unit)
    by_grade = []
    for grade in await grades.load_all(tx):
        promised, free = promises.get(grade.id, (0, 0)) if promises is not None else (None, None)
        expected = round(
            sum(n * each.shares.get(grade.id, 0) for each, n in zip(flocks, eggs, strict=True))
        )
        if grade.id == grade_id or (not grade_id and (expected or promised or free)):
            by_grade.append(
                GradeForecast(
                    grade_id=grade.id,
                    grade=grade.name,
                    eggs=expected,
                    promised=promised,
                    free_to_promise=free,
                    free_in_unit=free // unit_eggs if query.unit and free is not None else None,
                )
            )
    return Forecast(
        date_from=tx.today + timedelta(days.start),
        date_to=tx.today + timedelta(days.stop - 1),
        totals=Expected(*_range(totals if known else None)),
        grades=by_grade,
        flocks=[
            FlockForecast(
                *_range(part),
                flock_id=each.flock["id"],
                flock=each.flock["name"],
                basis=each.curve.stage if each.curve else "too_little_history",
                uses_standard=each.uses_standard,
            )
            for each, part in zip(flocks, parts, strict=True)
        ],
        method=" ".join(
            map(str, [METHOD] * bool(known) + [TOO_LITTLE] * (not known or None in parts))
        ),
    )


def _days_asked(tx: Tx, query: ForecastQuery) -> range:
    last = (query.date_to - tx.today).days if query.date_to else None
    first = (query.date_from - tx.today).days if query.date_from else 0 if last == 0 else 1
    last = first + DEFAULT_DAYS - 1 if last is None else last
    if not 0 <= first <= last <= MAX_DAYS_AHEAD:
        raise Invalid(
            "invalid_input",
            msg(
                "{start} and {end} must be from today, {today}, to {days} days ahead.",
                start=FieldName("date_from"),
                end=FieldName("date_to"),
                today=tx.today,
                days=MAX_DAYS_AHEAD,
            ),
        )
    return range(first, last + 1)


def _range(part: tuple[float, float] | None) -> tuple[int | None, int | None, int | None]:
    if part is None:
        return None, None, None
    eggs, margin = part
    return round(eggs), max(0, math.floor(eggs - margin)), math.ceil(eggs + margin)
