"""The only code that changes a lot, so that movements, lots and stock levels always agree.

A grade's row in `stock_levels` is the lock on all of its lots. Take every grade that the
transaction needs in one call of `lock_grades`, after any order, flock or entry.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.production import egg_lots
from cluckwork.production.stock.events import Event, EventKind

Source = Literal["laid", "opening", "purchase", "recount", "return"]
MovementKind = Literal[
    EventKind, "sale_moved", "sale_voided", "correction", "entry_voided", "voided"
]

_LOCK = """
    SELECT grade_id FROM stock_levels WHERE farm_id = :farm AND grade_id = ANY(:grades)
    ORDER BY grade_id FOR NO KEY UPDATE
"""
_MOVE = """
    WITH moved AS (
        INSERT INTO stock_movements
            (farm_id, id, event_id, lot_id, kind, movement_date, change, order_id, reason)
        VALUES (:farm, :id, :event, :lot, :kind, :day, :change, :order, :reason))
    UPDATE egg_lots SET quantity = quantity + :change WHERE farm_id = :farm AND id = :lot
"""
_SET_WITHHELD = """
    UPDATE egg_lots SET withheld = :withheld, switched = :now
    WHERE farm_id = :farm AND id = :id
"""
_ADJUST_LEVELS = """
    UPDATE stock_levels SET available = available + :available, withheld = withheld + :withheld
    WHERE farm_id = :farm AND grade_id = :grade
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class NewLot:
    """An empty lot, for an event to fill."""

    id: UUID = field(default_factory=clock.new_id)
    grade_id: UUID | None
    source: Source
    laid_on: date
    withheld: bool = False
    flock_id: UUID | None = None
    entry_id: UUID | None = None
    best_before: date | None = None
    supplier: str | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Movement:
    event: Event
    lot_id: UUID
    withheld: bool  # As read while the grade was locked.
    kind: MovementKind
    change: int
    reason: str | None


@dataclass(frozen=True, slots=True)
class Holding:
    lot_id: UUID
    grade_id: UUID | None
    withheld: bool
    eggs: int


async def lock_grades(tx: Tx, grade_ids: Iterable[UUID | None]) -> None:
    """None stands for the ungraded eggs, which have no level and are locked first."""
    ids = set(grade_ids)
    if None in ids:
        await tx.advisory_lock("ungraded eggs")
    if graded := [id for id in ids if id]:
        await tx.execute(_LOCK, grades=graded)


async def open_lots(tx: Tx, lots: Sequence[NewLot]) -> None:
    columns = NewLot.__dataclass_fields__
    rows = [{name: getattr(lot, name) for name in columns} | {"quantity": 0} for lot in lots]
    await tx.insert(egg_lots, rows)


async def move(tx: Tx, movements: Sequence[Movement]) -> None:
    """Append movements to lots whose grades are locked."""
    rows = [
        {
            "id": clock.new_id(),
            "event": each.event.id,
            "lot": each.lot_id,
            "kind": each.kind,
            "day": each.event.day,
            "change": each.change,
            "order": each.event.order_id,
            "reason": each.reason,
        }
        # Eggs in before eggs out, so that no lot dips below zero on the way.
        for each in sorted(movements, key=lambda each: each.change < 0)
    ]
    async with tx.writing_together():
        await tx.execute_many(_MOVE, rows)
        await _adjust_levels(tx, [(m.event.grade_id, m.withheld, m.change) for m in movements])


async def switch_withheld(tx: Tx, lots: Sequence[Holding]) -> None:
    """Release those of these lots that are withheld, and withhold the others."""
    now = clock.new_id()
    rows = [{"id": lot.lot_id, "withheld": not lot.withheld, "now": now} for lot in lots]
    await tx.execute_many(_SET_WITHHELD, rows)
    leaving = [(lot.grade_id, lot.withheld, -lot.eggs) for lot in lots]
    arriving = [(lot.grade_id, not lot.withheld, lot.eggs) for lot in lots]
    await _adjust_levels(tx, leaving + arriving)


async def _adjust_levels(tx: Tx, changes: Iterable[tuple[UUID | None, bool, int]]) -> None:
    sums: Counter[tuple[UUID | None, bool]] = Counter()
    for grade_id, withheld, change in changes:
        sums[grade_id, withheld] += change
    await tx.execute_many(
        _ADJUST_LEVELS,
        [
            {"grade": id, "available": sums[id, False], "withheld": sums[id, True]}
            for id in {id for id, _ in sums if id}
        ],
    )
