"""Storing an entry's counts, and carrying them through to its flock's birds and its lots."""

from collections import Counter
from datetime import date
from typing import Any
from uuid import UUID

from cluckwork.core.errors import Conflict
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production import headcount
from cluckwork.production.entries import records
from cluckwork.production.entries.counts import Counts, check_graded, check_possible
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.stock import ledger
from cluckwork.production.stock.ledger import LotKey, NewLot, Posting

_DELETE_LINES = "DELETE FROM entry_grades WHERE farm_id = :farm AND entry_id = :entry"
_LOTS = """
    SELECT l.id, l.grade_id, l.withheld, l.quantity,
        (SELECT name FROM grades WHERE farm_id = l.farm_id AND id = l.grade_id) AS grade,
        (SELECT CAST(coalesce(-sum(change), 0) AS bigint) FROM stock_movements
         WHERE farm_id = l.farm_id AND lot_id = l.id AND order_id IS NOT NULL) AS sold
    FROM egg_lots l WHERE l.farm_id = :farm AND l.entry_id = :entry
"""


def entry_row(id: UUID, flock_id: UUID, day: date, status: str, counts: Counts) -> dict[str, Any]:
    return {"id": id, "flock_id": flock_id, "entry_date": day, "status": status} | counts.numbers()


def line_rows(entry_id: UUID, counts: Counts) -> list[dict[str, Any]]:
    return [
        {"entry_id": entry_id, "position": position}
        | {name: getattr(line, name) for name in ("grade_id", "quantity", "unit", "eggs_per_unit")}
        for position, line in enumerate(counts.grades)
    ]


async def rewrite(
    tx: Tx, flock: Row, before: DailyEntry, counts: Counts, action: str, **columns: Any
) -> DailyEntry:
    """Give an entry of a locked flock these counts and columns, with all that follows from it."""
    check_possible(counts)
    await tx.update(daily_entries, before.id, counts.numbers() | columns)
    if counts.grades != before.grades:
        await tx.execute(_DELETE_LINES, entry=before.id)
        await tx.insert(entry_grades, line_rows(before.id, counts))
    return await settle(tx, flock, before.id, before, action)


async def settle(
    tx: Tx, flock: Row, id: UUID, before: DailyEntry | None, action: str
) -> DailyEntry:
    """Make birds and lots agree with the entry as it is now stored, and audit it."""
    entry = await records.load(tx, id)
    if entry.status == "submitted":
        check_graded(entry.counts(), entry.stocked)
    if entry.status != "draft":
        old, new = before.in_force() if before else Counts.of(), entry.in_force()
        await headcount.recount(tx, flock, entry.date, old.deaths - new.deaths)
        if entry.stocked:
            await _restock(tx, entry, old.by_grade(), new.by_grade(), action)
        entry = await records.load(tx, id)
    tx.audit("daily_entry", id, action, before, entry)
    return entry


async def _restock(
    tx: Tx, entry: DailyEntry, old: Counter[UUID], new: Counter[UUID], action: str
) -> None:
    kinds: dict[str, ledger.MovementKind] = {"corrected": "correction", "voided": "entry_voided"}
    kind = kinds.get(action, "laid")
    reason = None if kind == "laid" else entry.reason
    changed = [grade_id for grade_id in old | new if old[grade_id] != new[grade_id]]
    await ledger.lock_grades(tx, changed)
    lots = {lot["grade_id"]: lot for lot in await tx.all(_LOTS, entry=entry.id)}
    postings, opened = [], []
    for id in changed:
        if (lot := lots.get(id)) is None:
            opened.append(
                NewLot(id, "laid", entry.date, new[id], entry.withheld, entry.flock_id, entry.id)
            )
            continue
        _check_still_there(lot, old[id], new[id])
        key, change = LotKey(lot["id"], id, lot["withheld"]), new[id] - old[id]
        if not new[id] and (found := lot["quantity"] - old[id]):
            # What a recount added goes too, or a lot that was never laid would keep eggs.
            postings.append(Posting(key, "recount", entry.date, -found, reason=reason))
        postings.append(Posting(key, kind, entry.date, change, reason=reason))
    await ledger.post(tx, postings)
    if opened:
        await ledger.open_lots(tx, opened)


def _check_still_there(lot: Row, was: int, now: int) -> None:
    # A recount may have added eggs, which must not hide the ones that were sold.
    gone = max(was - lot["quantity"], lot["sold"])
    if now < min(was, gone):
        raise Conflict(
            "eggs_already_gone",
            f"{gone} {lot['grade']} eggs of this entry have left their lot, so it cannot have "
            f"only {now}. Void the orders that took them first, or keep at least {gone}.",
            lot_id=lot["id"],
        )
