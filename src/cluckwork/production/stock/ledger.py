"""The only code that changes a lot, so that movements, lots and stock levels always agree.

A grade's row in `stock_levels` is the lock on all of its lots. Take every grade that the
transaction needs in one call of `lock_grades`, after any order, flock or entry.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.production import egg_lots, stock_movements

Source = Literal["laid", "opening", "purchase"]
MovementKind = Literal[
    Source,
    "sale",
    "sale_voided",
    "correction",
    "entry_voided",
    "breakage",
    "own_use",
    "disposal",
    "recount",
]

_LOCK = """
    SELECT grade_id FROM stock_levels WHERE farm_id = :farm AND grade_id = ANY(:grades)
    ORDER BY grade_id FOR NO KEY UPDATE
"""
_POST = """
    WITH moved AS (
        INSERT INTO stock_movements
            (farm_id, id, lot_id, kind, movement_date, change, order_id, reason)
        VALUES (:farm, :id, :lot, :kind, :day, :change, :order, :reason))
    UPDATE egg_lots SET quantity = quantity + :change WHERE farm_id = :farm AND id = :lot
"""
_SET_WITHHELD = "UPDATE egg_lots SET withheld = :withheld WHERE farm_id = :farm AND id = :id"
_ADJUST_LEVELS = """
    UPDATE stock_levels SET available = available + :available, withheld = withheld + :withheld
    WHERE farm_id = :farm AND grade_id = :grade
"""


@dataclass(frozen=True, slots=True)
class LotKey:
    """What the ledger must know of a lot, as read while its grade was locked."""

    id: UUID
    grade_id: UUID
    withheld: bool


@dataclass(frozen=True, slots=True)
class Posting:
    lot: LotKey
    kind: MovementKind
    day: date
    change: int
    order_id: UUID | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class NewLot:
    grade_id: UUID
    source: Source
    laid_on: date
    quantity: int
    withheld: bool = False
    flock_id: UUID | None = None
    entry_id: UUID | None = None
    note: str | None = None


async def lock_grades(tx: Tx, grade_ids: Iterable[UUID]) -> None:
    await tx.execute(_LOCK, grades=list(set(grade_ids)))


async def post(tx: Tx, postings: Sequence[Posting]) -> None:
    """Append movements to lots whose grades are locked."""
    await tx.execute_many(
        _POST,
        [
            {
                "id": clock.new_id(),
                "lot": each.lot.id,
                "kind": each.kind,
                "day": each.day,
                "change": each.change,
                "order": each.order_id,
                "reason": each.reason,
            }
            for each in postings
        ],
    )
    await _adjust_levels(tx, [(each.lot, each.change) for each in postings])


async def open_lots(tx: Tx, lots: Sequence[NewLot]) -> list[UUID]:
    """Add lots, each with its first movement. Locks their grades."""
    by_id = {clock.new_id(): lot for lot in lots}
    columns = NewLot.__dataclass_fields__
    await tx.insert(
        egg_lots,
        [{"id": id} | {name: getattr(lot, name) for name in columns} for id, lot in by_id.items()],
    )
    await tx.insert(
        stock_movements,
        [
            {
                "id": clock.new_id(),
                "lot_id": id,
                "kind": lot.source,
                "movement_date": lot.laid_on,
                "change": lot.quantity,
            }
            for id, lot in by_id.items()
        ],
    )
    await lock_grades(tx, (lot.grade_id for lot in lots))
    await _adjust_levels(
        tx, [(LotKey(id, lot.grade_id, lot.withheld), lot.quantity) for id, lot in by_id.items()]
    )
    return list(by_id)


async def set_withheld(tx: Tx, quantities: dict[LotKey, int], withheld: bool) -> None:
    """Move lots of locked grades, which hold these quantities, out of sale or back into it."""
    await tx.execute_many(_SET_WITHHELD, [{"id": k.id, "withheld": withheld} for k in quantities])
    leaving = [(lot, -quantity) for lot, quantity in quantities.items()]
    arriving = [(replace(lot, withheld=withheld), quantity) for lot, quantity in quantities.items()]
    await _adjust_levels(tx, leaving + arriving)


async def _adjust_levels(tx: Tx, changes: Iterable[tuple[LotKey, int]]) -> None:
    levels: dict[UUID, dict[str, int]] = {}
    for lot, change in changes:
        level = levels.setdefault(lot.grade_id, {"available": 0, "withheld": 0})
        level["withheld" if lot.withheld else "available"] += change
    await tx.execute_many(_ADJUST_LEVELS, [{"grade": id, **level} for id, level in levels.items()])
