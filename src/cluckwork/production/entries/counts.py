"""A day's counts and the rules that they obey, with no database in sight."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from uuid import UUID

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import MAX_COUNT
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

MAX_LINES = 100
NUMBERS = ("total_eggs", "cracked", "dirty", "discarded", "deaths")


@dataclass(frozen=True, slots=True)
class GradeLine:
    grade_id: Id
    grade: str
    quantity: int
    unit: str
    eggs_per_unit: int
    eggs: int

    @classmethod
    def of(
        cls, grade_id: UUID, grade: str, quantity: int, unit: str = "egg", size: int = 1
    ) -> Self:
        return cls(grade_id, grade, quantity, unit, size, quantity * size)


@dataclass(frozen=True, slots=True)
class Counts:
    total_eggs: int
    cracked: int
    dirty: int
    discarded: int
    deaths: int
    grades: list[GradeLine]

    @classmethod
    def of(
        cls,
        grades: Sequence[GradeLine] = (),
        *,
        total_eggs: int | None = None,
        cracked: int = 0,
        dirty: int = 0,
        discarded: int = 0,
        deaths: int = 0,
    ) -> Self:
        """An omitted total is the grades plus the losses."""
        if total_eggs is None:
            total_eggs = sum(line.eggs for line in grades) + cracked + dirty + discarded
        lines = [line for line in grades if line.quantity]
        return cls(total_eggs, cracked, dirty, discarded, deaths, lines)

    def numbers(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in NUMBERS}

    def losses(self) -> int:
        return self.cracked + self.dirty + self.discarded

    def graded(self) -> int:
        return sum(line.eggs for line in self.grades)

    def ungraded(self) -> int:
        return self.total_eggs - self.losses() - self.graded()

    def by_grade(self) -> Counter[UUID]:
        eggs: Counter[UUID] = Counter()
        for line in self.grades:
            eggs[line.grade_id] += line.eggs
        return eggs

    def plus(self, other: "Counts") -> "Counts":
        """With another collection. Lines of the same grade and unit become one."""
        quantities: Counter[GradeLine] = Counter()
        for line in self.grades + other.grades:
            quantities[replace(line, quantity=0, eggs=0)] += line.quantity
        lines = [replace(k, quantity=n, eggs=n * k.eggs_per_unit) for k, n in quantities.items()]
        return Counts.of(lines, **{n: getattr(self, n) + getattr(other, n) for n in NUMBERS})


def check_possible(counts: Counts) -> None:
    """What even a draft must satisfy."""
    if max(counts.total_eggs, counts.graded(), counts.deaths) > MAX_COUNT:
        raise Invalid(
            "invalid_input", f"An entry counts at most {MAX_COUNT} eggs or birds. Check the units."
        )
    if len(counts.grades) > MAX_LINES:
        raise Invalid("invalid_input", f"An entry has at most {MAX_LINES} grade lines.")
    if counts.losses() > counts.total_eggs:
        raise Invalid(
            "losses_exceed_total",
            f"Cracked, dirty and discarded eggs come to {counts.losses()}, more than the total of "
            f"{counts.total_eggs}. The total includes them.",
        )


def check_graded(counts: Counts, stocked: bool = True) -> None:
    """Every good egg has a grade. History that feeds no stock may have no grades at all."""
    if counts.ungraded() and (stocked or counts.grades):
        raise Invalid(
            "grades_do_not_match",
            f"The grades come to {counts.graded()} eggs, but the total of {counts.total_eggs} less "
            f"{counts.losses()} lost is {counts.total_eggs - counts.losses()}. Check the counts "
            "and units, or leave out total_eggs to have it worked out.",
        )


def check_day(flock: Row, day: date) -> None:
    name, placed, depleted = flock["name"], flock["placement_date"], flock["depleted_on"]
    if day < placed:
        raise Invalid("before_placement", f'"{name}" was placed on {placed}, after {day}.')
    if depleted and day > depleted:
        raise Invalid("after_depletion", f'"{name}" was depleted on {depleted}, before {day}.')


def hen_day_rate(eggs: int, hen_days: int | None) -> float | None:
    return round(eggs / hen_days, 4) if hen_days else None
