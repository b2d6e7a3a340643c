"""The columns of a laying log. The farm's grades, units and flocks each add their own."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cluckwork.core.inputs import Count, Day, Name, Quantity, Text
from cluckwork.core.transaction import Tx
from cluckwork.production.entries.counts import GradeLine
from cluckwork.production.flocks import flocks
from cluckwork.production.grades import grades
from cluckwork.production.units import units
from cluckwork.transfer.imports.rows import BookRow, Number, meaning
from cluckwork.transfer.reading.columns import Column, Holds, column
from cluckwork.transfer.words import usual

MAX_DAYS = 31
# What a log may have a column of for each flock, and the words that follow the flock's name.
BY_FLOCK = {"total_eggs": "eggs", "cracked": "cracked", "deaths": "deaths", "birds": "birds"}

Status = Annotated[str, meaning(submitted="", void="is_void")]


@dataclass(slots=True)
class EntryRow(BookRow):
    flock: Name | None = column(Holds.CODE, usual("flock"), heading=True)
    date: Day | None = column(Holds.DATE, usual("date", "day"), required=True)
    days: Annotated[int, Field(ge=1, le=MAX_DAYS)] | None = column(Holds.COUNT, usual("days"))
    grade: Name | None = column(Holds.TEXT, f"size, {usual('grade')}")  # Of all the row's eggs.
    unit: Name | None = column(Holds.TEXT, usual("unit"))
    total_eggs: Count | None = column(Holds.COUNT, usual("eggs"))
    collections: Count | None = column(Holds.COUNT, usual("collections"), combine=sum)
    cracked: Count | None = column(Holds.COUNT, usual("cracked"), combine=sum)
    dirty: Count | None = column(Holds.COUNT, usual("dirty"))
    discarded: Count | None = column(Holds.COUNT, usual("discarded"))
    deaths: Count | None = column(Holds.COUNT, usual("deaths"))
    birds: Count | None = column(Holds.COUNT, usual("birds"))
    water_litres: Annotated[Number, Field(ge=0, lt=10**7)] | None = column(
        Holds.NUMBER, usual("water")
    )
    note: Text | None = column(Holds.TEXT, usual("note"))
    status: Status | None = column(Holds.TEXT)
    placement_date: Day | None = column(Holds.DATE)
    initial_count: Quantity | None = column(Holds.COUNT, "birds placed")


def grade_field(grade: str) -> str:
    """The prefix keeps a grade called Cracked apart from the eggs that were lost."""
    return f"grade {grade}"


@dataclass(frozen=True)
class FarmFields:
    """What each field that depends on the farm stands for."""

    grades: dict[str, GradeLine]  # One of a grade, in single eggs or in a larger unit.
    units: dict[str, int]  # The eggs in one.
    flocks: dict[str, tuple[str, str]]  # A flock's name, and a field of its entry.
    columns: list[Column]


async def farm_fields(tx: Tx) -> FarmFields:
    found = FarmFields({}, {}, {}, [])

    def add(field: str, *headers: str) -> str:
        found.columns.append(
            Column(field=field, holds=Holds.COUNT, headers=(field, *headers), rule=Count)
        )
        return field

    larger = [unit for unit in await units.load_all(tx) if unit.eggs > 1]
    for grade in await grades.load_all(tx):
        name = grade.name
        field = add(grade_field(name), f"{name} egg", f"{name} eggs", name)
        found.grades[field] = GradeLine.of(grade.id, name, 1)
        for unit in larger:
            if grade_field(packed := f"{name} {unit.name}") not in found.grades:
                field = add(grade_field(packed), packed, f"{packed}s")
                found.grades[field] = GradeLine.of(grade.id, name, 1, unit.name, unit.eggs)
    for unit in larger:
        found.units[add(f"unit {unit.name}", unit.name, f"{unit.name}s")] = unit.eggs
    for flock in await tx.all(f"{flocks.select} AND r.status <> 'archived' ORDER BY r.id DESC"):
        for field, words in BY_FLOCK.items():
            names = [name for name in (flock["name"], flock["house"]) if name]
            headers = [
                h
                for n in names
                for w in (words, *usual(words).split(", ")[:4])
                for h in (f"{n} {w}", f"{w} {n}")
            ]
            alone = field == "total_eggs"
            own = add(
                f"flock {flock['name']}" + ("" if alone else f" {words}"), *names * alone, *headers
            )
            found.flocks[own] = flock["name"], field
    return found


async def farm_columns(tx: Tx) -> list[Column]:
    return (await farm_fields(tx)).columns
