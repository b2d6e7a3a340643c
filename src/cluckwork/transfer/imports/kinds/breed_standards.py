"""A breed's standard: the laying rate, and perhaps the feed, for each week of age."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field, TypeAdapter

from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import Name
from cluckwork.core.messages import Remedy, msg
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.production.flocks import flocks
from cluckwork.production.insights import standards
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.problems import Unique, bad_cell, needed
from cluckwork.transfer.words import usual

_NUMBER = r"(\d{1,4}(?:[.,]\d+)?) ?%?"
_RANGE = re.compile(rf"{_NUMBER}(?: ?(?:[-\u2013\u2014]|to) ?{_NUMBER})?")
_WEEKS = TypeAdapter(list[standards.Week])
_DELETE = "DELETE FROM breed_standards WHERE farm_id = :farm AND breed_key = :key"


def _middle(text: str) -> float | None:
    """Breeders give a range, such as 94-96, or a dash before the birds lay."""
    if text in ("-", "\u2013", "\u2014"):
        return None
    if not (found := _RANGE.fullmatch(text)):
        raise ValueError("is not a number, or a range such as 94-96")
    ends = [float(end.replace(",", ".")) for end in found.groups() if end]
    return sum(ends) / len(ends)


Middle = Annotated[float | None, BeforeValidator(_middle)]


@dataclass(slots=True)
class WeekRow(BookRow):
    breed: Name | None = column(Holds.TEXT, "strain, hybrid, raza, race, rasse")
    age_week: Annotated[int, Field(ge=0, le=standards.MAX_AGE_WEEK)] | None = column(
        Holds.COUNT, usual("age_week"), required=True
    )
    lay_rate: Middle = column(Holds.TEXT, usual("lay_rate"), required=True)
    feed_grams: Middle = column(Holds.TEXT, usual("feed_grams"))


async def _run(job: Job[WeekRow]) -> None:
    rows, tx = job.live_rows(), job.tx
    default = (await flocks.find(tx, job.options.flock))["breed"] if job.options.flock else None
    scale = 100 if any((row.lay_rate or 0) > 1 for row in rows) else 1  # Percentages or fractions.
    tables: dict[str, list[standards.Week]] = defaultdict(list)
    names: dict[str, str] = {}
    ages = Unique("age_week", msg("breed and week"))
    for row in rows:
        with job.problems.caught(row.line):
            if not (breed := row.breed or default):
                remedy = Remedy(
                    msg("To use the breed of a flock that has one"), "flock", "NAME", msg("Flock")
                )
                raise bad_cell("breed", msg("No breed is named."), remedy)
            if row.age_week is None:
                raise needed("age_week")
            if row.lay_rate is None:
                job.summary.left_out += 1
                continue
            if row.lay_rate > scale:
                raise bad_cell("lay_rate", msg("It is more than one egg a day."))
            ages.check(row.line, (name_key(breed), row.age_week))
            rate = round(row.lay_rate / scale, 4)
            week = standards.Week(age_week=row.age_week, lay_rate=rate, feed_grams=row.feed_grams)
            tables[names.setdefault(name_key(breed), breed)].append(week)
            job.show(row.line, breed=breed, age_week=row.age_week, laying_rate=f"{rate:.1%}")
    job.problems.refuse_if_any(job.summary.unused_columns)
    before = await standards.load(tx, tables)
    for breed, weeks in tables.items():
        outcome = await standards.store(tx, breed, weeks)
        setattr(job.summary, outcome, getattr(job.summary, outcome) + 1)
        if outcome != "unchanged":
            old = before.of(breed)
            detail = {
                "breed": breed,
                "old": old and old.weeks,
                "new": sorted(weeks, key=lambda w: w.age_week),
            }
            job.journal.add("breed_standard", job.journal.id, detail=detail)


async def _undo(tx: Tx, done: Done) -> None:
    for _, detail in await done.entries("breed_standard", "created"):
        breed = detail["breed"]
        now = (await standards.load(tx, [breed])).of(breed)
        if now and list(now.weeks) != _WEEKS.validate_python(detail["new"]):
            raise Conflict(
                "in_use", msg('The standard of "{breed}" has been replaced since.', breed=breed)
            )
        if detail["old"]:
            await standards.store(tx, breed, _WEEKS.validate_python(detail["old"]))
        else:
            await tx.execute(_DELETE, key=name_key(breed))


BREED_STANDARD = Importer(
    name="breed-standard",
    title=msg("A breed's standard"),
    rank=100,
    row_type=WeekRow,
    run=_run,
    undo=_undo,
)
