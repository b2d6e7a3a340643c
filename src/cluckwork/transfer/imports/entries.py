"""Importing daily entries as history: they count eggs and deaths, and put nothing in stock."""

from collections import defaultdict
from uuid import UUID

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import Count
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.entries import history
from cluckwork.production.entries.counts import NUMBERS, Counts, GradeLine
from cluckwork.production.flocks import flocks
from cluckwork.production.grades import grades
from cluckwork.production.units import units
from cluckwork.transfer.imports import keys
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import EntryRow
from cluckwork.transfer.reading.columns import Column, Holds
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming

_SUBMITTED = f"""
    SELECT entry_date, {", ".join(NUMBERS)}, ARRAY(
        SELECT (grade_id, sum(quantity * eggs_per_unit)) FROM entry_grades
        WHERE farm_id = :farm AND entry_id = e.id GROUP BY grade_id) AS grades
    FROM daily_entries e
    WHERE farm_id = :farm AND flock_id = :flock AND entry_date = ANY(:days) AND status = 'submitted'
"""
_BLAMED = {"losses_exceed_total": "total_eggs", "grades_do_not_match": "total_eggs"}

Planned = list[tuple[EntryRow, history.PastEntry]]


def grade_field(grade: str) -> str:
    """The prefix keeps a grade called Cracked apart from the eggs that were lost."""
    return f"grade {grade}"


async def _grade_fields(tx: Tx) -> dict[str, GradeLine]:
    """One of each grade, in single eggs and in every larger unit, by its field's name."""
    larger = [unit for unit in await units.load_all(tx) if unit.eggs > 1]
    fields = {}
    for grade in await grades.load_all(tx):
        fields[grade_field(grade.name)] = GradeLine.of(grade.id, grade.name, 1)
        for unit in larger:
            one = GradeLine.of(grade.id, grade.name, 1, unit.name, unit.eggs)
            fields.setdefault(grade_field(f"{grade.name} {unit.name}"), one)
    return fields


@reads
async def grade_columns(tx: Tx) -> list[Column]:
    columns = []
    for field, one in (await _grade_fields(tx)).items():
        usual = [f"{one.grade} {one.unit}", f"{one.grade} {one.unit}s"]
        if one.eggs == 1:
            usual.append(one.grade)
        columns.append(Column(field, Holds.COUNT, (field, *usual), Count))
    return columns


async def import_entries(job: Job[EntryRow]) -> None:
    fields = await _grade_fields(job.tx)
    if job.summary.columns.keys().isdisjoint([*NUMBERS, *fields]):
        raise Invalid(
            "missing_column",
            "No column was recognised for the eggs. Name one after each grade, or pass "
            "--map total_eggs=COLUMN.",
        )
    live = job.live_rows()
    # Beside empty grades, a total of zero is only their sum, on a day that is not filled in yet.
    graded = not job.summary.columns.keys().isdisjoint(fields)
    no_counts = [{}, {"total_eggs": 0}] if graded else [{}]
    rows = [row for row in live if row.extra or _numbers(row) not in no_counts]
    job.summary.left_out += len(live) - len(rows)  # A day with no counts is missing, not zero.
    directory = Directory(job, flocks)
    await directory.load(Mention(None, row.flock or job.options.flock) for row in rows)
    by_flock: dict[UUID, Planned] = defaultdict(list)
    days = Unique("date", "flock and day. Add them up.")
    async for batch in job.batches(rows, counted=False):
        for row in batch:
            with job.problems.caught(row.line):
                if not row.date:
                    raise bad_cell("date", "It is empty. An entry needs its date.")
                id = (await _flock(job, directory, row))["id"]
                days.check(row.line, (id, row.date))
                entry = history.PastEntry(id, row.date, _counts(row, fields), False, row.note)
                by_flock[id].append((row, entry))
    # The statistics know none of the new days, so a recount would scan them all for each one.
    await job.tx.execute("SET LOCAL enable_nestloop = off")
    for id in sorted(by_flock):
        await _add(job, await flocks.lock(job.tx, id), by_flock[id])
        job.report(job.summary.created + job.summary.unchanged, len(rows))


async def _flock(job: Job[EntryRow], directory: Directory, row: EntryRow) -> Row:
    """A row that says how its flock began, as an export does, brings the flock with it."""
    if not (name := row.flock or job.options.flock):
        raise bad_cell("flock", "No flock is named. Add a flock column, or pass --flock NAME.")
    if row.placement_date and row.initial_count and not directory.called(name):
        began = {"placement_date": row.placement_date, "initial_count": row.initial_count}
        with blaming("placement_date"):
            await directory.add([(None, {"name": name, **began})])
        job.also_created("flock", name)
    with blaming("flock"):
        return await directory.require(Mention(None, name))


def _numbers(row: EntryRow) -> dict[str, int]:
    return {name: count for name in NUMBERS if (count := getattr(row, name)) is not None}


def _counts(row: EntryRow, fields: dict[str, GradeLine]) -> Counts:
    lines = [
        GradeLine.of(one.grade_id, one.grade, quantity, one.unit, one.eggs_per_unit)
        for field, quantity in (row.extra or {}).items()
        for one in [fields[field]]
    ]
    return Counts.of(lines, **_numbers(row))


def _key(entry: history.PastEntry) -> bytes:
    counts = entry.counts.numbers(), sorted(entry.counts.by_grade().items())
    return keys.key_of("daily_entry", entry.flock_id, entry.day, *counts)


def _agrees(counts: Counts, stored: Row | None) -> bool:
    """A row with no grades says nothing against the grades that are stored."""
    if stored is None or any(stored[name] != n for name, n in counts.numbers().items()):
        return False
    return not counts.grades or counts.by_grade() == dict(stored["grades"])


async def _add(job: Job[EntryRow], flock: Row, planned: Planned) -> None:
    tx = job.tx
    days = [entry.day for _, entry in planned]
    stored = {r[0]: r for r in await tx.all(_SUBMITTED, flock=flock["id"], days=days)}
    # An entry that was corrected or voided since its import stays that way.
    known = await keys.recall(tx, (_key(entry) for _, entry in planned))
    new = [
        (row, entry)
        for row, entry in planned
        if _key(entry) not in known and not _agrees(entry.counts, stored.get(entry.day))
    ]
    job.summary.unchanged += len(planned) - len(new)
    entries = [entry for _, entry in new]
    refused = await history.problems(tx, entries)
    for position, refusal in refused.items():
        job.problems.add(new[position][0].line, _BLAMED.get(refusal.code, "date"), refusal.message)
    if refused or not new:
        return
    try:
        ids = await history.add_history(tx, entries)
    except Refusal as refusal:  # Only the deaths taken together can still be wrong.
        job.problems.add(_where_birds_run_out(flock, new), "deaths", refusal.message)
        return
    await keys.remember(tx, dict(zip(map(_key, entries), ids, strict=True)))
    job.summary.created += len(ids)


def _where_birds_run_out(flock: Row, new: Planned) -> int:
    alive = flock["live_birds"]
    for row, entry in sorted(new, key=lambda each: each[1].day):
        if (alive := alive - entry.counts.deaths) < 0:
            return row.line
    return max(new, key=lambda each: each[1].counts.deaths)[0].line
