"""Birds that leave or join a flock other than by dying: culls, sales and adjustments."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core import clock, holds
from cluckwork.core.inputs import AnyCase, Change, Day, Ref, WithReason
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import bird_movements
from cluckwork.production import headcount, slips
from cluckwork.production.dates import check_day
from cluckwork.production.flocks import Flock, flocks

BirdMovementKind = Literal["cull", "sale", "adjustment"]

_TWIN = f"""
    SELECT id FROM bird_movements
    WHERE farm_id = :farm AND flock_id = :flock AND movement_date = :day AND kind = :kind
      AND change = :change AND {holds.JUST_NOW}
"""
_SOLD = """
    SELECT flock_id, movement_date, -change FROM bird_movements
    WHERE farm_id = :farm AND order_id = :order ORDER BY flock_id
"""


class NewBirdMovement(WithReason):
    kind: Annotated[BirdMovementKind, AnyCase] = Field(
        description="`cull`, `sale` (of birds that are on no order) or `adjustment`."
    )
    birds: Change = Field(description="How many left. An adjustment adds, or is negative.")
    date: Day | None = Field(None, description="Default today.")

    @model_validator(mode="after")
    def _moves_birds(self) -> Self:
        if self.birds == 0 or (self.kind != "adjustment" and self.birds < 0):
            raise ValueError("birds must be above zero for a cull or a sale, and never zero")
        return self


@writes("flock.move_birds")
async def move_birds(tx: Tx, flock_ref: Ref, data: NewBirdMovement) -> Flock:
    day = holds.happened_on(tx, data.date, "date")
    flock = await flocks.lock_unarchived(tx, flock_ref)
    check_day(flock, day)
    change = data.birds if data.kind == "adjustment" else -data.birds
    same = {"flock": flock["id"], "day": day, "kind": data.kind, "change": change}
    if tx.holds_duplicates and (twin := await tx.value(_TWIN, **same)):
        what = msg(
            'The same change of {birds} birds was just recorded for "{flock}".',
            birds=abs(change),
            flock=flock["name"],
        )
        raise holds.duplicate(what, twin)
    if data.kind != "sale":
        slips.hold_birds(tx, flock, -change, flock["live_birds"])
    await _move(tx, flock, data.kind, day, change, reason=data.reason)
    return await flocks.load(tx, flock["id"])


async def sell(tx: Tx, order_id: UUID, day: date, birds_by_flock: Mapping[UUID, int]) -> None:
    for id, birds in sorted(birds_by_flock.items()):
        flock = await flocks.lock_unarchived(tx, id)
        check_day(flock, day)
        await _move(tx, flock, "sale", day, -birds, order_id=order_id)


async def undo_sale(tx: Tx, order_id: UUID) -> None:
    for id, day, birds in await tx.all(_SOLD, order=order_id):
        await _move(tx, await flocks.lock(tx, id), "sale_voided", day, birds, order_id=order_id)


async def _move(
    tx: Tx,
    flock: Row,
    kind: str,
    day: date,
    change: int,
    *,
    reason: str | None = None,
    order_id: UUID | None = None,
) -> None:
    row = {"id": clock.new_id(), "flock_id": flock["id"], "kind": kind, "change": change}
    row |= {"movement_date": day, "reason": reason, "order_id": order_id}
    await tx.insert(bird_movements, [row])
    await headcount.recount(tx, flock, day, change)
    told = {"live_birds": flock["live_birds"] + change, "date": day, "reason": reason}
    tx.audit("flock", flock["id"], kind, {"live_birds": flock["live_birds"]}, told)
