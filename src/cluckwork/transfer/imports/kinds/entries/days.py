"""From a log's rows to one entry for each flock and day."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from cluckwork.commerce.amounts import apportion
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.core.text import MAX_TEXT_LENGTH, name_key
from cluckwork.production.entries.counts import NUMBERS, Counts, GradeLine
from cluckwork.production.entries.history import PastEntry
from cluckwork.transfer.imports import reconciling
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.entries.columns import (
    BY_FLOCK,
    EntryRow,
    FarmFields,
    grade_field,
)
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.headers import mapping
from cluckwork.transfer.reading.problems import bad_cell

_LOSSES = ("cracked", "dirty", "discarded")


def check_columns(job: Job[EntryRow], fields: FarmFields) -> None:
    """In a log, a column of whole numbers is a count of something, unless its header says not."""
    flocks = {name_key(name) for name, _ in fields.flocks.values()}
    names = flocks | {name_key(line.grade) for line in fields.grades.values()}
    has_total = "total_eggs" in job.titles
    unread = [
        column
        for column in reconciling.numeric(job)
        if not reconciling.mentions(column, "unrelated_to_laying")
        and (not has_total or reconciling.mentions(column, "hints_at_count"))
    ]
    unread += [
        column
        for column in job.table.unread
        if column not in unread and column.samples
        if all(
            name_key(str(cell)) in names and not str(cell).isdecimal() for cell in column.samples
        )
    ]
    if job.titles.keys().isdisjoint(
        [*NUMBERS, "collections", *fields.grades, *fields.units, *fields.flocks]
    ):
        text = msg("No column was recognised for the eggs. Name one after each grade or flock.")
        raise Invalid("missing_column", text, mapping(msg("If one holds them all"), "total_eggs"))
    reconciling.refuse_unread(
        unread, msg("If it is a grade or a flock that the farm lacks, add that first.")
    )
    for field in job.titles.keys() - {"birds", "days", "initial_count"}:
        if fields.flocks.get(field, ("", ""))[1] != "birds":
            reconciling.check_totals(job, field)


def by_flock(row: EntryRow, fields: FarmFields) -> list[EntryRow]:
    """A row with a column for each flock is a row for each, and its own counts are their sums."""
    own: dict[str, dict[str, Any]] = defaultdict(dict)
    for field, count in (row.extra or {}).items():
        if field in fields.flocks:
            name, counted = fields.flocks[field]
            own[name][counted] = count
    if not own:
        return [row]
    for field in (
        *NUMBERS,
        "birds",
        "collections",
        *(row.extra or {}).keys() - fields.flocks.keys(),
    ):
        whole = getattr(row, field, None) or (row.extra or {}).get(field)
        parts = [counts[field] for counts in own.values() if field in counts]
        if whole and whole != sum(parts):
            cause = msg(
                "It is {stated}, but the flocks' own columns come to {found}.",
                stated=whole,
                found=sum(parts),
            )
            if not parts:
                cause = msg(
                    "It does not say which flock it counts. Give each flock a column for it."
                )
            raise bad_cell(field, cause)
    blank: dict[str, Any] = dict.fromkeys(BY_FLOCK)
    return [
        replace(row, flock=name, extra=None, water_litres=None, **blank | counts)
        for name, counts in own.items()
    ]


def counts_of(row: EntryRow, fields: FarmFields) -> Counts | None:
    """None for a day that is not filled in, which is missing and not zero."""
    extra, numbers = (
        dict(row.extra or {}),
        {n: c for n in NUMBERS if (c := getattr(row, n)) is not None},
    )
    size = 1
    if row.unit and name_key(row.unit).removesuffix("s") != "egg":
        sizes = {
            name_key(field.removeprefix("unit ")): eggs for field, eggs in fields.units.items()
        }
        if not (size := sizes.get(name_key(row.unit)) or sizes.get(name_key(row.unit)[:-1], 0)):
            raise bad_cell(
                "unit", msg('No unit is called "{name}". Check it, or add it first.', name=row.unit)
            )
    if "total_eggs" in numbers:
        numbers["total_eggs"] *= size
    packed = [extra.pop(field) * eggs for field, eggs in fields.units.items() if field in extra]
    if packed or row.collections is not None:
        found = sum(packed) + (row.collections or 0)
        if (stated := numbers.setdefault("total_eggs", found)) != found:
            cause = msg(
                "It is {stated}, but the row's collections come to {found}.",
                stated=stated,
                found=found,
            )
            remedy = mapping(msg("If it is more eggs besides those"), "collections")
            raise bad_cell("total_eggs", cause, remedy)
    if row.grade and "total_eggs" in numbers:
        known = {name_key(field): field for field in fields.grades}
        if field := known.get(name_key(grade_field(row.grade))):
            extra[field] = numbers.pop("total_eggs")
        elif (loss := name_key(row.grade)) in _LOSSES:
            numbers[loss] = numbers.pop("total_eggs")
        else:
            raise bad_cell(
                "grade",
                msg("No grade is called {name}. Check it, or add it first.", name=show(row.grade)),
            )
    lines = [
        GradeLine.of(one.grade_id, one.grade, quantity, one.unit, one.eggs_per_unit)
        for field, quantity in extra.items()
        for one in [fields.grades[field]]
    ]
    return Counts.of(lines, **numbers) if lines or numbers else None


def spread(entry: PastEntry, days: int) -> Iterator[PastEntry]:
    """A collection that covers several days is shared evenly among them, and ends on its date."""
    if days == 1:
        yield entry
        return
    counts, turn = entry.counts, 0

    def shares(count: int) -> list[int]:
        nonlocal turn  # The odd eggs of each count go to the next days in turn.
        parts = apportion(count, [1] * days)
        parts, turn = parts[-turn:] + parts[:-turn] if turn else parts, (turn + count) % days
        return parts

    graded = [(line, shares(line.eggs)) for line in counts.grades]
    lost = {name: shares(getattr(counts, name)) for name in _LOSSES}
    rest = shares(counts.ungraded())
    for at in range(days):
        last = at == days - 1
        lines = [GradeLine.of(line.grade_id, line.grade, eggs[at]) for line, eggs in graded]
        day = Counts.of(
            lines, deaths=counts.deaths * last, **{n: eggs[at] for n, eggs in lost.items()}
        )
        yield replace(
            entry,
            day=entry.day - timedelta(days - 1 - at),
            counts=replace(day, total_eggs=day.total_eggs + rest[at]),
            note=entry.note if last else None,
            water_litres=entry.water_litres if last else None,
        )


def together(first: PastEntry, second: PastEntry) -> PastEntry:
    """Two collections of one day."""
    notes = dict.fromkeys(filter(None, (first.note, second.note)))
    water = [litres for litres in (first.water_litres, second.water_litres) if litres is not None]
    return replace(
        first,
        counts=first.counts.plus(second.counts),
        birds=second.birds if first.birds is None else first.birds,
        note="\n".join(notes)[:MAX_TEXT_LENGTH] or None,
        water_litres=sum(water[1:], water[0]) if water else None,
    )
