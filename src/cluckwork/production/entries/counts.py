"""A day's counts and the rules that they obey, with no database in sight."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from uuid import UUID

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import MAX_COUNT
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.values import Id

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
        ungraded: int = 0,
    ) -> Self:
        """An omitted total is the good eggs, graded or not, plus the losses."""
        if total_eggs is None:
            total_eggs = sum(line.eggs for line in grades) + ungraded + cracked + dirty + discarded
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
            "invalid_input",
            msg("An entry counts at most {most} eggs or birds. Check the units.", most=MAX_COUNT),
        )
    if len(counts.grades) > MAX_LINES:
        raise Invalid(
            "invalid_input", msg("An entry has at most {most} grade lines.", most=MAX_LINES)
        )
    if counts.losses() > counts.total_eggs:
        raise Invalid(
            "losses_exceed_total",
            msg(
                "Cracked, dirty and discarded eggs come to {losses}, more than the total of "
                "{total}. The total includes them.",
                losses=counts.losses(),
                total=counts.total_eggs,
            ),
        )


def check_graded(counts: Counts, graded_later: bool = False) -> None:
    """Grades that fall short of the total are a miscount, unless the rest is to be graded later."""
    if counts.ungraded() < 0 or (counts.ungraded() and counts.grades and not graded_later):
        raise mismatch(counts.graded(), counts)


def mismatch(counted: int, counts: Counts) -> Invalid:
    return Invalid(
        "grades_do_not_match",
        msg(
            "The good eggs come to {counted}, but the total of {total} less {losses} lost is "
            "{good}. Check the counts and units. Eggs that are still to be graded go under "
            "{ungraded}.",
            counted=counted,
            total=counts.total_eggs,
            losses=counts.losses(),
            good=counts.total_eggs - counts.losses(),
            ungraded=FieldName("ungraded"),
        ),
    )


def hen_day_rate(eggs: int, hen_days: int | None) -> float | None:
    return round(eggs / hen_days, 4) if hen_days else None
