"""Storing an entry's counts, and carrying them through to its flock's birds and its lots."""

from datetime import date, timedelta
from typing import Any
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production import headcount
from cluckwork.production.entries import holding, records, stocking
from cluckwork.production.entries.counts import Counts, check_graded, check_possible
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.supplies import usage

_DELETE_LINES = "DELETE FROM entry_grades WHERE farm_id = :farm AND entry_id = :entry"
_BIRDS_ADJUSTED = "SELECT birds_adjusted FROM daily_entries WHERE farm_id = :farm AND id = :entry"


def entry_row(id: UUID, flock_id: UUID, day: date, status: str, counts: Counts) -> dict[str, Any]:
    return {"id": id, "flock_id": flock_id, "entry_date": day, "status": status} | counts.numbers()


def line_rows(entry_id: UUID, counts: Counts) -> list[dict[str, Any]]:
    return [
        {"entry_id": entry_id, "position": position}
        | {name: getattr(line, name) for name in ("grade_id", "quantity", "unit", "eggs_per_unit")}
        for position, line in enumerate(counts.grades)
    ]


async def store(tx: Tx, before: DailyEntry, counts: Counts, **columns: Any) -> None:
    check_possible(counts)
    await tx.update(daily_entries, before.id, counts.numbers() | columns)
    if counts.grades != before.grades:
        await tx.execute(_DELETE_LINES, entry=before.id)
        await tx.insert(entry_grades, line_rows(before.id, counts))


async def rewrite(
    tx: Tx,
    flock: Row,
    before: DailyEntry,
    counts: Counts,
    action: str,
    feed: usage.FeedLines | None = None,
    **columns: Any,
) -> DailyEntry:
    """Give an entry of a locked flock these counts and columns, with all that follows from it."""
    await store(tx, before, counts, **columns)
    return await settle(tx, flock, before.id, before, action, feed)


async def settle(
    tx: Tx,
    flock: Row,
    id: UUID,
    before: DailyEntry | None,
    action: str,
    feed: usage.FeedLines | None,
) -> DailyEntry:
    """Make birds, feed and lots agree with the entry as it is now stored, and audit it."""
    entry = await records.load(tx, id)
    if entry.status == "submitted":
        check_graded(entry.counts(), entry.graded_later)
    if feed or entry.feed:
        adding = action == "added_to"
        await usage.set_for_entry(tx, id, entry.flock_id, entry.date, entry.status, feed, adding)
    if entry.status != "draft":
        old = before.in_force() if before else Counts.of()
        await _recount_birds(tx, flock, entry, old.deaths)
        if entry.stocked:
            await _restock(tx, entry, stocking.good_eggs(old), action)
    entry = await records.load(tx, id)
    await holding.hold_unusual(tx, flock, before, entry)
    tx.audit("daily_entry", id, action, before, entry)
    return entry


async def _recount_birds(tx: Tx, flock: Row, entry: DailyEntry, deaths_before: int) -> None:
    since, change = entry.date, deaths_before - entry.in_force().deaths
    if entry.status == "voided":
        since -= timedelta(days=1)
        change -= await tx.value(_BIRDS_ADJUSTED, entry=entry.id)
    await headcount.recount(tx, flock, since, change)


async def _restock(tx: Tx, entry: DailyEntry, old: stocking.Eggs, action: str) -> None:
    if action == "voided":
        await stocking.erase(tx, entry)
    elif action == "corrected":
        await stocking.correct(tx, entry, old)
    else:
        await stocking.collect(tx, entry, stocking.good_eggs(entry.counts()) - old)
