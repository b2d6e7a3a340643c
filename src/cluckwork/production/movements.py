"""Reading the movements of a flock's birds or a lot's eggs."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cluckwork.core.access import SALES_FLOW
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.birds import BirdMovementKind
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger, lots

_OF_FLOCK = Listing(
    "bird movements",
    "SELECT m.* FROM bird_movements m WHERE m.farm_id = :farm AND m.flock_id = :flock",
    {"m.movement_date": dt.date, "m.id": UUID},
    descending=True,
)
_OF_LOT = Listing(
    "stock movements",
    """
    SELECT m.*, (
        SELECT id FROM stock_changes WHERE farm_id = :farm AND id = (
            SELECT record_id FROM stock_events WHERE farm_id = :farm AND id = m.event_id)
        ) AS stock_change_id
    FROM stock_movements m WHERE m.farm_id = :farm AND m.lot_id = :lot
    """,
    {"m.id": UUID},
    descending=True,
)


@dataclass(slots=True)
class Movement:
    id: Id
    kind: Literal[BirdMovementKind, ledger.MovementKind]
    date: dt.date
    change: int
    order_id: Id | None
    stock_change_id: Id | None
    reason: str | None


@reads
async def of_flock(tx: Tx, flock_ref: Ref, query: PageQuery) -> Page[Movement]:
    return await _OF_FLOCK.page(tx, query, _show, flock=(await flocks.find(tx, flock_ref))["id"])


@reads
async def of_lot(tx: Tx, lot_id: UUID, query: PageQuery) -> Page[Movement]:
    return await _OF_LOT.page(tx, query, _show, lot=(await lots.load(tx, lot_id)).id)


def _show(tx: Tx, row: Row) -> Movement:
    return Movement(
        id=row["id"],
        kind=row["kind"],
        date=row["movement_date"],
        change=row["change"],
        order_id=row["order_id"] if tx.may(SALES_FLOW) else None,
        stock_change_id=row.get("stock_change_id"),
        reason=row["reason"],
    )
