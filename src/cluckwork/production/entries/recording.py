"""Recording a day, and each later change to its entry."""

from datetime import timedelta
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.kinds import check_version
from cluckwork.core.service import writes
from cluckwork.core.text import MAX_TEXT_LENGTH
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production.entries import records
from cluckwork.production.entries.counts import NUMBERS, Counts, check_day, check_possible
from cluckwork.production.entries.inputs import Correction, NewEntry, grade_lines
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.entries.storing import entry_row, line_rows, rewrite, settle
from cluckwork.production.flocks import flocks


@writes("daily_entry.record")
async def record(tx: Tx, data: NewEntry) -> DailyEntry:
    day = tx.not_in_future(data.date, "date")
    flock = await flocks.lock_unarchived(tx, data.flock)
    check_day(flock, day)
    numbers = {name: getattr(data, name) for name in NUMBERS}
    if data.total_eggs is None and not data.grades and not any(numbers.values()):
        raise Invalid("invalid_input", "Give the counts. For a day with no eggs, total_eggs is 0.")
    counts = Counts.of(await grade_lines(tx, data.grades), **numbers)
    if existing := await records.on_day(tx, flock["id"], day):
        return await _record_again(tx, flock, existing, counts, data)
    check_possible(counts)
    id, status = clock.new_id(), "submitted" if data.submit else "draft"
    row = entry_row(id, flock["id"], day, status, counts)
    await tx.insert(daily_entries, [row | {"note": data.note}])
    await tx.insert(entry_grades, line_rows(id, counts))
    return await settle(tx, flock, id, None, "created")


@writes("daily_entry.correct")
async def correct(tx: Tx, id: UUID, data: Correction) -> DailyEntry:
    tx.require(ADMIN_ONLY, "correct an entry")
    flock, entry = await records.lock(tx, id)
    if entry.status != "submitted":
        raise Conflict(
            "not_submitted",
            f"This entry is {entry.status}, and only a submitted one is corrected. "
            "Record the day again, with mode `replace` for a draft.",
        )
    check_version(entry.version, data.version)
    old = entry.counts()
    numbers = old.numbers() | data.model_dump(include=set(NUMBERS), exclude_none=True)
    lines = old.grades
    if data.grades is not None:
        lines = await grade_lines(tx, data.grades, old.by_grade())
    # Ungraded history has no grades to work a total out from.
    if data.total_eggs is None and (lines or not entry.ungraded_eggs):
        del numbers["total_eggs"]
    counts = Counts.of(lines, **numbers)
    if counts == old:
        return entry
    return await rewrite(tx, flock, entry, counts, "corrected", reason=data.reason)


async def _record_again(
    tx: Tx, flock: Row, entry: DailyEntry, counts: Counts, data: NewEntry
) -> DailyEntry:
    recent = entry.stocked and entry.date >= tx.today - timedelta(days=1)
    modes = ["add", "replace"] if entry.status == "draft" else ["add"] if recent else []
    if data.mode not in modes:
        raise _already_recorded(entry, modes)
    check_version(entry.version, data.version)
    status = "submitted" if data.submit else entry.status
    if data.mode == "replace":
        return await rewrite(tx, flock, entry, counts, "replaced", status=status, note=data.note)
    note = "\n".join(filter(None, [entry.note, data.note])) or None
    if note and len(note) > MAX_TEXT_LENGTH:
        raise Invalid("invalid_input", f"note: a day's notes hold {MAX_TEXT_LENGTH} characters.")
    both = entry.counts().plus(counts)
    return await rewrite(tx, flock, entry, both, "added_to", status=status, note=note)


def _already_recorded(entry: DailyEntry, modes: list[str]) -> Conflict:
    numbers = entry.counts().numbers()
    remedies = {
        "add": "For another collection, repeat with mode `add`.",
        "replace": "To overwrite the draft, repeat with mode `replace`.",
    }
    advice = [remedies[mode] for mode in modes]
    if entry.status == "submitted":
        advice.append("A manager can correct its counts.")
    return Conflict(
        "entry_exists",
        f'"{entry.flock}" already has a {entry.status} entry for {entry.date}: '
        f"{', '.join(f'{name} {number}' for name, number in numbers.items())}. {' '.join(advice)}",
        entry={"id": entry.id, "status": entry.status, "version": entry.version}
        | numbers
        | {"grades": entry.grades},
    )
