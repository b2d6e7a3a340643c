"""Many days at once, for imports and sample farms: the same rules, with batched writes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.errors import Conflict, Refusal
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production import headcount
from cluckwork.production.entries.counts import Counts, check_day, check_graded, check_possible
from cluckwork.production.entries.storing import entry_row, line_rows
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger
from cluckwork.production.stock.ledger import NewLot

_BATCH = 2000
_DAYS_TAKEN = """
    SELECT entry_date FROM daily_entries
    WHERE farm_id = :farm AND flock_id = :flock AND status <> 'voided'
      AND entry_date BETWEEN :first AND :last
"""
_WITHDRAWALS = """
    SELECT date_from, date_to FROM withdrawals
    WHERE farm_id = :farm AND flock_id = :flock AND status = 'recorded'
"""


@dataclass(frozen=True, slots=True)
class PastEntry:
    """Unless it is `stocked`, an entry makes no lots, and so needs no grades."""

    flock_id: UUID
    day: date
    counts: Counts
    stocked: bool = True
    note: str | None = None


async def problems(tx: Tx, entries: Sequence[PastEntry]) -> dict[int, Refusal]:
    """Why entries would be refused, by position. A day that is taken is `entry_exists`."""
    return await _problems(tx, entries, await _lock_flocks(tx, entries))


async def add_history(tx: Tx, entries: Sequence[PastEntry]) -> list[UUID]:
    """Store and audit submitted entries, or raise the first problem. Returns their ids."""
    locked = await _lock_flocks(tx, entries)
    for refusal in (await _problems(tx, entries, locked)).values():
        raise refusal
    await ledger.lock_grades(
        tx, (line.grade_id for entry in entries if entry.stocked for line in entry.counts.grades)
    )
    withdrawals = {id: await tx.all(_WITHDRAWALS, flock=id) for id in locked}
    identified = [(clock.new_id(), entry) for entry in entries]
    for start in range(0, len(identified), _BATCH):
        await _insert(tx, identified[start : start + _BATCH], withdrawals)
    for id, own in _by_flock(entries).items():
        deaths = sum(entry.counts.deaths for entry in own)
        await headcount.recount(tx, locked[id], min(entry.day for entry in own), -deaths)
    return [id for id, _ in identified]


def _by_flock(entries: Sequence[PastEntry]) -> dict[UUID, list[PastEntry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.flock_id].append(entry)
    return groups


async def _lock_flocks(tx: Tx, entries: Sequence[PastEntry]) -> dict[UUID, Row]:
    return {id: await flocks.lock(tx, id) for id in sorted({entry.flock_id for entry in entries})}


async def _problems(
    tx: Tx, entries: Sequence[PastEntry], locked: dict[UUID, Row]
) -> dict[int, Refusal]:
    taken = set()
    for id, own in _by_flock(entries).items():
        days = [entry.day for entry in own]
        rows = await tx.all(_DAYS_TAKEN, flock=id, first=min(days), last=max(days))
        taken |= {(id, row["entry_date"]) for row in rows}
    found: dict[int, Refusal] = {}
    for position, entry in enumerate(entries):
        flock = locked[entry.flock_id]
        try:
            check_day(flocks.refuse_archived(flock), tx.not_in_future(entry.day, "date"))
            check_possible(entry.counts)
            check_graded(entry.counts, entry.stocked)
            if (entry.flock_id, entry.day) in taken:
                raise Conflict(
                    "entry_exists", f'"{flock["name"]}" already has an entry for {entry.day}.'
                )
        except Refusal as refusal:
            found[position] = refusal
        taken.add((entry.flock_id, entry.day))
    return found


async def _insert(
    tx: Tx, batch: list[tuple[UUID, PastEntry]], withdrawals: dict[UUID, list[Row]]
) -> None:
    rows, lines, lots = [], [], []
    for id, entry in batch:
        row = entry_row(id, entry.flock_id, entry.day, "submitted", entry.counts)
        rows.append(row | {"stocked": entry.stocked, "note": entry.note})
        lines += line_rows(id, entry.counts)
        if entry.stocked:
            withheld = any(start <= entry.day <= end for start, end in withdrawals[entry.flock_id])
            lots += [
                NewLot(grade_id, "laid", entry.day, eggs, withheld, entry.flock_id, id)
                for grade_id, eggs in entry.counts.by_grade().items()
            ]
        shown = {"flock_id": entry.flock_id, "date": entry.day, "status": "submitted"}
        shown |= {**entry.counts.numbers(), "grades": entry.counts.grades, "note": entry.note}
        tx.audit("daily_entry", id, "created", after=shown)
    await tx.insert(daily_entries, rows)
    await tx.insert(entry_grades, lines)
    await ledger.open_lots(tx, lots)
    await tx.flush_audit()
