"""Changes that no entry or order explains: culls, breakage, own use and recounts."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core import clock
from cluckwork.core.access import SALES_FLOW
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import AnyCase, Change, Count, Day, Ref, WithReason
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import bird_movements
from cluckwork.production import headcount
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.counts import check_day
from cluckwork.production.flocks import Flock, flocks
from cluckwork.production.stock import ledger, lots
from cluckwork.production.stock.lots import ChangedLot
from cluckwork.production.units import UnitChoice, units

BirdMovementKind = Literal["cull", "adjustment"]

_OF_FLOCK = Listing(
    "bird movements",
    "SELECT m.* FROM bird_movements m WHERE m.farm_id = :farm AND m.flock_id = :flock",
    {"m.movement_date": dt.date, "m.id": UUID},
    descending=True,
)
_OF_LOT = Listing(
    "stock movements",
    "SELECT m.* FROM stock_movements m WHERE m.farm_id = :farm AND m.lot_id = :lot",
    {"m.id": UUID},
    descending=True,
)


class NewBirdMovement(WithReason):
    kind: Annotated[BirdMovementKind, AnyCase] = Field(description="`cull` or `adjustment`.")
    birds: Change = Field(description="How many were culled. An adjustment may be negative.")
    date: Day | None = Field(None, description="Default: today.")

    @model_validator(mode="after")
    def _moves_birds(self) -> Self:
        if self.birds == 0 or (self.kind == "cull" and self.birds < 0):
            raise ValueError("birds must be above zero for a cull, and never zero")
        return self


class NewStockMovement(WithReason):
    kind: Annotated[Literal["breakage", "own_use", "disposal", "recount"], AnyCase] = Field(
        description="`breakage`, `own_use`, `disposal` or `recount`."
    )
    quantity: Count = Field(description="How many to take out; for a recount, how many are there.")
    unit: UnitChoice = None
    date: Day | None = Field(None, description="Default: today.")

    @model_validator(mode="after")
    def _moves_eggs(self) -> Self:
        if self.quantity == 0 and self.kind != "recount":
            raise ValueError("quantity must be above zero, except in a recount")
        return self


@dataclass(slots=True)
class Movement:
    id: Id
    kind: Literal[BirdMovementKind, ledger.MovementKind]
    date: dt.date
    change: int
    order_id: Id | None
    reason: str | None


@writes("flock.move_birds")
async def move_birds(tx: Tx, flock_ref: Ref, data: NewBirdMovement) -> Flock:
    day = tx.not_in_future(data.date, "date")
    flock = await flocks.lock_unarchived(tx, flock_ref)
    check_day(flock, day)
    change = -data.birds if data.kind == "cull" else data.birds
    row = {"id": clock.new_id(), "flock_id": flock["id"], "kind": data.kind, "change": change}
    await tx.insert(bird_movements, [row | {"movement_date": day, "reason": data.reason}])
    await headcount.recount(tx, flock, day, change)
    after = await flocks.load(tx, flock["id"])
    told = {"live_birds": after.live_birds, "date": day, "reason": data.reason}
    tx.audit("flock", after.id, data.kind, {"live_birds": flock["live_birds"]}, told)
    return after


@writes("egg_lot.move_eggs")
async def move_eggs(tx: Tx, lot_id: UUID, data: NewStockMovement) -> ChangedLot:
    day = tx.not_in_future(data.date, "date")
    entered = await units.count(tx, data.quantity, data.unit)
    await ledger.lock_grades(tx, [(await lots.load(tx, lot_id)).grade_id])
    lot = await lots.load(tx, lot_id)
    if day < lot.laid_on:
        raise Invalid("invalid_input", f"date: these eggs were laid later, on {lot.laid_on}.")
    entry = await entries.load(tx, lot.entry_id) if lot.entry_id else None
    if entry and lot.grade_id not in entry.in_force().by_grade():
        raise Conflict(
            "never_laid",
            "This lot's entry was voided, or corrected to have none of this grade. "
            "Put the day's entry right instead.",
        )
    change = entered.eggs - lot.eggs if data.kind == "recount" else -entered.eggs
    if lot.eggs + change < 0:
        raise Invalid(
            "insufficient_stock",
            f"This lot of {lot.grade} holds {lot.eggs} eggs, not {entered.eggs}. "
            "Take the rest from another lot.",
        )
    key = ledger.LotKey(lot.id, lot.grade_id, lot.withheld)
    await ledger.post(tx, [ledger.Posting(key, data.kind, day, change, reason=data.reason)])
    after = await lots.load(tx, lot_id)
    told = {"eggs": after.eggs, "date": day, "reason": data.reason}
    tx.audit("egg_lot", lot.id, data.kind, {"eggs": lot.eggs}, told)
    return extended(after, ChangedLot, entered, change)


@reads
async def of_flock(tx: Tx, flock_ref: Ref, query: PageQuery) -> Page[Movement]:
    return await _OF_FLOCK.page(tx, query, _show, flock=(await flocks.find(tx, flock_ref))["id"])


@reads
async def of_lot(tx: Tx, lot_id: UUID, query: PageQuery) -> Page[Movement]:
    return await _OF_LOT.page(tx, query, _show, lot=(await lots.load(tx, lot_id)).id)


def _show(tx: Tx, row: Row) -> Movement:
    order = row.get("order_id") if tx.may(SALES_FLOW) else None
    return Movement(
        row["id"], row["kind"], row["movement_date"], row["change"], order, row["reason"]
    )
