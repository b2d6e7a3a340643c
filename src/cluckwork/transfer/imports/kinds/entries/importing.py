"""A laying log, from its rows to its entries."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.core.errors import Refusal
from cluckwork.core.messages import Remedy, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.entries import history
from cluckwork.production.entries.counts import (
    NUMBERS,
    Counts,
    check_graded,
    check_possible,
    hen_day_rate,
)
from cluckwork.production.flocks import flocks
from cluckwork.transfer.imports import keys, named
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.kinds.entries import days
from cluckwork.transfer.imports.kinds.entries.columns import EntryRow, farm_columns, farm_fields
from cluckwork.transfer.imports.options import new_records
from cluckwork.transfer.reading.problems import bad_cell, blaming, needed

_SUBMITTED = f"""
    SELECT entry_date, opening_birds, {", ".join(NUMBERS)}, ARRAY(
        SELECT (grade_id, sum(quantity * eggs_per_unit)) FROM entry_grades
        WHERE farm_id = :farm AND entry_id = e.id GROUP BY grade_id) AS grades
    FROM daily_entries e
    WHERE farm_id = :farm AND flock_id = :flock AND entry_date = ANY(:days) AND status = 'submitted'
"""


@dataclass(slots=True)
class _Day:
    line: int
    entry: history.PastEntry
    spanned: bool  # It is a share of a collection that covers several days.
    repeated_in: int | None = None  # A later row with the very same counts.


async def _run(job: Job[EntryRow]) -> None:
    fields = await farm_fields(job.tx)
    days.check_columns(job, fields)
    # Beside other empty counts, a total of zero is only their sum on a day not filled in yet.
    summed = not job.titles.keys().isdisjoint([*fields.grades, *fields.flocks, "collections"])
    rows = []
    for row in job.live_rows():
        with job.problems.caught(row.line):
            unfilled = summed and row.total_eggs == 0 and not row.extra and row.collections is None
            row.total_eggs = None if unfilled else row.total_eggs
            counted = [
                (r, c) for r in days.by_flock(row, fields) if (c := days.counts_of(r, fields))
            ]
            job.summary.left_out += not counted
            rows += counted
    directory = Directory(job, flocks)
    await directory.load(Mention(None, row.flock or job.options.flock) for row, _ in rows)
    planned: dict[UUID, dict[date, _Day]] = defaultdict(dict)
    async for batch in job.batches(rows, counted=False):
        for row, counts in batch:
            with job.problems.caught(row.line):
                _plan(planned, row, (await _flock(job, directory, row))["id"], counts)
    # The statistics know none of the new days, so a recount would scan them all for each one.
    await job.tx.execute("SET LOCAL enable_nestloop = off")
    stored: list[Row] = []
    for id in sorted(planned):
        await _add(job, await flocks.lock(job.tx, id), list(planned[id].values()))
        stored += await job.tx.all(_SUBMITTED, flock=id, days=list(planned[id]))
        job.report(len(stored), sum(map(len, planned.values())))
    eggs, hen_days = (sum(row[name] for row in stored) for name in ("total_eggs", "opening_birds"))
    rate = hen_day_rate(eggs, hen_days)
    job.summary.figures = {"eggs": eggs, **({} if rate is None else {"laying_rate": rate})}
    job.summary.figures |= {"hen_days": hen_days, "deaths": sum(row["deaths"] for row in stored)}


async def _flock(job: Job[EntryRow], directory: Directory, row: EntryRow) -> Row:
    """A row that says how its flock began, as an export does, brings the flock with it."""
    if not (name := row.flock or job.options.flock):
        remedy = Remedy(msg("If all are of one flock"), "flock", "NAME", msg("Flock"))
        raise bad_cell("flock", msg("No flock is named."), remedy)
    if row.placement_date and row.initial_count and not directory.called(name):
        began = {"placement_date": row.placement_date, "initial_count": row.initial_count}
        with blaming("placement_date"):
            await directory.add([(None, {"name": name, **began})], "came_along")
    with blaming("flock"):
        return await directory.require(Mention(None, name))


def _plan(
    planned: dict[UUID, dict[date, _Day]], row: EntryRow, flock_id: UUID, counts: Counts
) -> None:
    if not row.date:
        raise needed("date")
    with blaming("total_eggs"):
        check_possible(counts)
        check_graded(counts)
    whole = history.PastEntry(
        flock_id=flock_id,
        day=row.date,
        counts=counts,
        stocked=False,
        note=row.note,
        water_litres=row.water_litres,
        birds=row.birds,
    )
    spanned = (row.days or 1) > 1
    for entry in days.spread(whole, row.days or 1):
        if (day := planned[flock_id].get(entry.day)) is None:
            planned[flock_id][entry.day] = _Day(row.line, entry, spanned)
        elif (spanned or day.spanned) and max(day.entry.day, entry.day) != row.date:
            raise bad_cell(
                "days",
                msg("It covers {day}, which row {row} has too.", day=entry.day, row=day.line),
            )
        else:
            day.repeated_in = row.line if entry.counts == day.entry.counts else day.repeated_in
            day.entry = days.together(day.entry, entry)


def _key(entry: history.PastEntry) -> bytes:
    counts = entry.counts.numbers(), sorted(entry.counts.by_grade().items())
    return keys.key_of("daily_entry", entry.flock_id, entry.day, *counts)


def _agrees(counts: Counts, stored: Row | None) -> bool:
    """A row with no grades says nothing against the grades that are stored."""
    if stored is None or any(stored[name] != n for name, n in counts.numbers().items()):
        return False
    return not counts.grades or counts.by_grade() == dict(stored["grades"])


async def _add(job: Job[EntryRow], flock: Row, planned: list[_Day]) -> None:
    tx = job.tx
    dates = [day.entry.day for day in planned]
    stored = {row[0]: row for row in await tx.all(_SUBMITTED, flock=flock["id"], days=dates)}
    # An entry that was corrected or voided since its import stays that way.
    known = await keys.recall(tx, (_key(day.entry) for day in planned))
    new = [
        day
        for day in planned
        if _key(day.entry) not in known and not _agrees(day.entry.counts, stored.get(day.entry.day))
    ]
    job.summary.unchanged += len(planned) - len(new)
    entries = [day.entry for day in new]
    refused = await history.problems(tx, entries)
    for position, refusal in refused.items():
        field = "total_eggs" if refusal.code == "grades_do_not_match" else "date"
        job.problems.add(new[position].line, field, refusal.text)
    if refused or not new:
        return
    for position, doubt in (await history.doubts(tx, entries)).items():
        job.unusual(new[position].line, doubt)
    for day in new:
        birds = day.entry.birds or flock["initial_count"]
        if day.repeated_in and day.entry.counts.total_eggs > birds and job.options.repeats != "new":
            cause = msg(
                "It repeats row {row}, and together they are more eggs than birds. Take one out.",
                row=day.line,
            )
            job.problems.add(
                day.repeated_in, "date", cause, new_records(msg("If both were collected"))
            )
    try:
        ids = await history.add_history(tx, entries)
    except Refusal as refusal:  # Only the birds taken together can still be wrong.
        job.problems.add(_where_birds_run_out(flock, new), "deaths", refusal.text)
        return
    await keys.remember(job, dict(zip(map(_key, entries), ids, strict=True)))
    for day, id in zip(new, ids, strict=True):
        job.journal.add("daily_entry", id)
        counts = day.entry.counts
        job.show(
            day.line,
            flock=flock["name"],
            date=day.entry.day,
            eggs=counts.total_eggs,
            deaths=counts.deaths,
            birds=day.entry.birds,
        )
    job.summary.created += len(ids)


def _where_birds_run_out(flock: Row, new: list[_Day]) -> int:
    alive = flock["live_birds"]
    for day in sorted(new, key=lambda each: each.entry.day):
        if (alive := alive - day.entry.counts.deaths) < 0:
            return day.line
    return max(new, key=lambda each: each.entry.counts.deaths).line


async def _undo(tx: Tx, done: Done) -> None:
    await history.erase_history(tx, await done.ids("daily_entry"))
    await named.remove_unused(done, flocks)


DAILY_ENTRIES = Importer(
    name="daily-entries",
    title=msg("Daily entries"),
    rank=70,
    row_type=EntryRow,
    run=_run,
    undo=_undo,
    farm_columns=farm_columns,
)
