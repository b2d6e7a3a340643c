"""The only code that changes lots and draws, so that what was bought is used or still on hand.

A supply's row is the lock on its lots and uses. Take it after flocks and before grades.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.db.schema.costs import supply_draws, supply_lots
from cluckwork.production.supplies import drawing

_LOCK = """
    SELECT FROM supplies WHERE farm_id = :farm AND id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE
"""
_UNDRAW = """
    WITH undone AS (
        DELETE FROM supply_draws
        WHERE farm_id = :farm AND supply_id = :supply AND counts_on >= :since RETURNING *),
    refilled AS (
        UPDATE supply_lots l
        SET left_quantity = left_quantity + d.quantity, left_minor = left_minor + d.cost_minor
        FROM (SELECT lot_id, sum(quantity) AS quantity, sum(cost_minor) AS cost_minor
              FROM undone GROUP BY lot_id) d
        WHERE l.farm_id = :farm AND l.id = d.lot_id)
    UPDATE supply_uses u SET uncovered = uncovered + d.quantity
    FROM (SELECT use_id, sum(quantity) AS quantity FROM undone GROUP BY use_id) d
    WHERE u.farm_id = :farm AND u.id = d.use_id
"""
_IN_STORE = """
    SELECT id, bought_on, quantity, cost_minor, left_quantity, left_minor FROM supply_lots
    WHERE farm_id = :farm AND supply_id = :supply AND left_quantity > 0
"""
_UNCOVERED = """
    SELECT id, use_date, flock_id, quantity, uncovered FROM supply_uses
    WHERE farm_id = :farm AND supply_id = :supply AND uncovered > 0
"""
_SET_LEFT = """
    UPDATE supply_lots SET left_quantity = :left_quantity, left_minor = :left_minor
    WHERE farm_id = :farm AND id = :id
"""
_SET_UNCOVERED = "UPDATE supply_uses SET uncovered = :uncovered WHERE farm_id = :farm AND id = :id"


@dataclass(frozen=True, slots=True, kw_only=True)
class NewLot:
    id: UUID
    supply_id: UUID
    bought_on: date
    quantity: Decimal
    cost_minor: int


async def lock(tx: Tx, supply_ids: Collection[UUID]) -> None:
    if supply_ids:
        await tx.execute(_LOCK, ids=list(supply_ids))


@asynccontextmanager
async def changing(tx: Tx, changes: Iterable[tuple[UUID, date]]) -> AsyncIterator[None]:
    """Add or remove lots and uses of these supplies and dates inside the block.

    The draws from each supply's earliest date on are undone before it, and made again after.
    """
    since = dict(sorted(changes, reverse=True))
    await lock(tx, since)
    await tx.execute_many(_UNDRAW, [{"supply": id, "since": day} for id, day in since.items()])
    yield
    for supply_id in since:
        await _draw(tx, supply_id)


async def receive(tx: Tx, lots: Sequence[NewLot]) -> None:
    rows = [
        asdict(lot) | {"left_quantity": lot.quantity, "left_minor": lot.cost_minor} for lot in lots
    ]
    async with changing(tx, ((lot.supply_id, lot.bought_on) for lot in lots)):
        await tx.insert(supply_lots, rows)


async def remove(tx: Tx, lot_ids: list[UUID]) -> None:
    """What drew on these lots moves to the others, or is left uncovered."""
    these = "FROM supply_lots WHERE farm_id = :farm AND id = ANY(:ids)"
    lots = await tx.all(f"SELECT supply_id, bought_on {these}", ids=lot_ids)
    async with changing(tx, ((lot["supply_id"], lot["bought_on"]) for lot in lots)):
        await tx.execute(f"DELETE {these}", ids=lot_ids)


async def _draw(tx: Tx, supply_id: UUID) -> None:
    lots = [drawing.Lot(**row) for row in await tx.all(_IN_STORE, supply=supply_id)]
    if not lots:
        return
    uses = [drawing.Use(**row) for row in await tx.all(_UNCOVERED, supply=supply_id)]
    draws = drawing.draw(lots, uses)
    rows = [
        {
            "use_id": each.use.id,
            "lot_id": each.lot.id,
            "quantity": each.quantity,
            "cost_minor": each.cost_minor,
            "supply_id": supply_id,
            "flock_id": each.use.flock_id,
            "use_date": each.use.use_date,
            "counts_on": each.counts_on,
        }
        for each in draws
    ]
    await tx.insert(supply_draws, rows)
    await tx.execute_many(
        _SET_LEFT, [asdict(lot) for lot in {d.lot.id: d.lot for d in draws}.values()]
    )
    await tx.execute_many(
        _SET_UNCOVERED, [asdict(use) for use in {d.use.id: d.use for d in draws}.values()]
    )
