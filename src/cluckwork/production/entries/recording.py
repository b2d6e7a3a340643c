"""Recording a day, or another collection on it."""

from datetime import date, timedelta
from typing import Any

from cluckwork.core import clock, holds
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import Choice, FieldName, Joined, Remedy, msg, sentences
from cluckwork.core.service import writes
from cluckwork.core.text import MAX_TEXT_LENGTH
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production.dates import check_day
from cluckwork.production.entries import holding, records
from cluckwork.production.entries.counts import (
    NUMBERS,
    Counts,
    check_graded,
    check_possible,
)
from cluckwork.production.entries.inputs import NewEntry, counts_of, grade_lines
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.entries.storing import entry_row, line_rows, rewrite, settle
from cluckwork.production.flocks import flocks

_REMEDIES = {
    "add": Remedy(msg("For another collection"), "mode", "add", msg("Add to it")),
    "replace": Remedy(msg("To overwrite the draft"), "mode", "replace", msg("Replace the draft")),
}


def is_recent(today: date, day: date) -> bool:
    return day >= today - timedelta(days=1)


@writes("daily_entry.record")
async def record(tx: Tx, data: NewEntry) -> DailyEntry:
    day = holds.happened_on(tx, data.date, "date")
    flock = await flocks.lock_unarchived(tx, data.flock)
    check_day(flock, day)
    existing = await records.on_day(tx, flock["id"], day)
    counts = await _counts(tx, data, adding=existing is not None and data.mode == "add")
    columns = {
        "note": data.note,
        "water_litres": data.water_litres or None,
        "graded_later": counts.ungraded() > 0 and bool(data.ungraded or not counts.grades),
    }
    if data.mode == "add":
        twice = msg('This collection was just added to "{flock}".', flock=flock["name"])
        columns |= await holding.hold_repeated(
            tx, flock, [day, counts, data.feed, data.water_litres], twice
        )
    if existing:
        return await _record_again(tx, flock, existing, counts, data, columns)
    check_possible(counts)
    id, status = clock.new_id(), "submitted" if data.submit else "draft"
    await tx.insert(daily_entries, [entry_row(id, flock["id"], day, status, counts) | columns])
    await tx.insert(entry_grades, line_rows(id, counts))
    return await settle(tx, flock, id, None, "created", data.feed)


async def _counts(tx: Tx, data: NewEntry, *, adding: bool) -> Counts:
    numbers = {name: getattr(data, name) for name in NUMBERS}
    counted = data.total_eggs is not None or data.grades or data.ungraded or any(numbers.values())
    # Feed or water alone must not submit a day on which no egg was laid.
    if not counted and not ((data.feed or data.water_litres) and (adding or not data.submit)):
        raise Invalid(
            "invalid_input",
            msg(
                "Give the counts. For a day with no eggs, {total} is 0.",
                total=FieldName("total_eggs"),
            ),
        )
    lines = await grade_lines(tx, data.grades)
    return await counts_of(tx, lines, data.ungraded or None, **numbers)


async def _record_again(
    tx: Tx, flock: Row, entry: DailyEntry, counts: Counts, data: NewEntry, columns: dict[str, Any]
) -> DailyEntry:
    recent = entry.stocked and is_recent(tx.today, entry.date)
    modes = ["add", "replace"] if entry.status == "draft" else ["add"] if recent else []
    if data.mode not in modes:
        raise _already_recorded(entry, modes)
    check_version(entry.version, data.version)
    columns["status"] = "submitted" if data.submit else entry.status
    if data.mode == "replace":
        return await rewrite(tx, flock, entry, counts, "replaced", data.feed, **columns)
    if entry.status == "submitted":
        check_possible(counts)
        check_graded(counts, columns["graded_later"])
    columns["graded_later"] |= entry.graded_later
    columns["note"] = _both_notes(entry.note, data.note)
    if entry.water_litres is not None:
        columns["water_litres"] = entry.water_litres + (data.water_litres or 0)
    both = entry.counts().plus(counts)
    return await rewrite(tx, flock, entry, both, "added_to", data.feed, **columns)


def _both_notes(first: str | None, second: str | None) -> str | None:
    note = "\n".join(filter(None, [first, second]))
    if len(note) > MAX_TEXT_LENGTH:
        raise Invalid(
            "invalid_input", msg("A day's notes hold {most} characters.", most=MAX_TEXT_LENGTH)
        )
    return note or None


def _already_recorded(entry: DailyEntry, modes: list[str]) -> Conflict:
    numbers = entry.counts().numbers()
    told = [
        msg(
            '"{flock}" already has a {status} entry for {day}: {counts}.',
            flock=entry.flock,
            status=Choice(entry.status),
            day=entry.date,
            counts=Joined(
                tuple(
                    msg("{field} {count}", field=FieldName(name), count=count)
                    for name, count in numbers.items()
                )
            ),
        )
    ]
    if entry.status == "submitted":
        told.append(msg("If those counts are wrong, correct the entry."))
    if entry.status == "submitted" and entry.ungraded_eggs:
        told.append(msg("If these are the same eggs, now graded, record a grading instead."))
    return Conflict(
        "entry_exists",
        sentences(told),
        *[_REMEDIES[mode] for mode in modes],
        entry={"id": entry.id, "status": entry.status, "version": entry.version}
        | numbers
        | {"grades": entry.grades},
    )
