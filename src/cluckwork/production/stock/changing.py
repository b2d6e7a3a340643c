"""Recording breakage, own use, a disposal or a recount, for one lot or for a grade."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core import clock, holds
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import AnyCase, Count, Day, Input, Ref, Text, WithReason
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.db.schema.production import stock_changes
from cluckwork.production.grades import grades
from cluckwork.production.stock import changes, clearing, ledger, levels, lots, posting
from cluckwork.production.stock.changes import EVERYDAY_KINDS, ChangeKind, Only, StockChange
from cluckwork.production.stock.events import Event
from cluckwork.production.stock.lots import ChangedLot
from cluckwork.production.units import UnitChoice, units

_KINDS = "`breakage`, `own_use`, `disposal` or `recount`."
_TWIN = f"""
    SELECT id FROM stock_changes
    WHERE farm_id = :farm AND change_date = :day AND kind = :kind AND eggs = :eggs AND id <> :id
      AND grade_id IS NOT DISTINCT FROM :grade AND lot_id IS NOT DISTINCT FROM :lot
      AND status = 'recorded' AND {holds.JUST_NOW}
"""
_FIRST_DAY = """
    SELECT min(e.day) FROM stock_movements m, LATERAL (
        SELECT * FROM stock_events WHERE farm_id = :farm AND id = m.event_id OFFSET 0) e
    WHERE m.farm_id = :farm AND m.lot_id = :lot AND (e.id = :lot
        OR e.kind IN ('laid', 'graded', 'opening', 'purchase') AND e.eggs > 0)
"""


class NewStockMovement(WithReason):
    kind: ChangeKind = Field(description=_KINDS)
    quantity: Count = Field(description="How many to take out; for a recount, how many are there.")
    unit: UnitChoice = None
    date: Day | None = Field(None, description="Default today.")

    @model_validator(mode="after")
    def _moves_eggs(self) -> Self:
        if self.quantity == 0 and self.kind != "recount":
            raise ValueError("quantity must be above zero, except in a recount")
        return self


class NewStockChange(Input):
    kind: ChangeKind = Field(description=_KINDS)
    grade: Ref | None = Field(None, validation_alias="grade_id", description="Name or id.")
    quantity: Count | None = Field(
        None, description="Taken out; for a recount, all there are, withheld and expired too."
    )
    unit: UnitChoice = None
    only: Only | None = Field(
        None,
        description="Dispose of `withheld` or `expired` eggs: with no quantity all of them, and "
        "with no grade every grade's.",
    )
    date: Day | None = Field(None, description="Default: today. A past count is of the day's end.")
    reason: Text | None = Field(None, description="Free text.")

    @model_validator(mode="after")
    def _says_which_eggs(self) -> Self:
        if self.only and self.kind != "disposal":
            raise ValueError("only goes with the kind disposal")
        if (self.grade is None or self.quantity is None) and (self.quantity or not self.only):
            raise ValueError(
                "give a grade and a quantity, unless you dispose of all that is withheld or expired"
            )
        if self.quantity == 0 and self.kind != "recount":
            raise ValueError("quantity must be above zero, except in a recount")
        return self


class NewLoss(NewStockChange):
    kind: Annotated[Literal["breakage", "own_use"], AnyCase] = Field(
        description="`breakage` or `own_use`."
    )


@dataclass(slots=True)
class RecordedChange(StockChange):
    """With the grade's stock today, if the change is to one grade."""

    available: int | None = None
    expired: int | None = None
    withheld: int | None = None


@writes("stock_change.record")
async def record(tx: Tx, data: NewStockChange) -> RecordedChange:
    if data.kind not in EVERYDAY_KINDS:
        tx.require(ADMIN_ONLY, msg("dispose of eggs or recount them"))
    day = holds.happened_on(tx, data.date, "date")
    grade_id = (await grades.find(tx, data.grade))["id"] if data.grade else None
    eggs = None if data.quantity is None else (await units.count(tx, data.quantity, data.unit)).eggs
    event = _event(tx, data.kind, day, grade_id, eggs or 0, data.reason)
    events = await clearing.of_lots(tx, event, data.only) if data.only else [event]
    change = await _store(tx, event, events, eggs, data.only)
    for level in (await levels.by_grade(tx, levels.StockQuery())).items:
        if level.grade_id == grade_id:
            _hold_surplus(tx, change, level)
            return extended(change, RecordedChange, level.available, level.expired, level.withheld)
    return extended(change, RecordedChange)


@writes("egg_lot.move_eggs")
async def move_eggs(tx: Tx, lot_id: UUID, data: NewStockMovement) -> ChangedLot:
    day = holds.happened_on(tx, data.date, "date")
    entered = await units.count(tx, data.quantity, data.unit)
    await ledger.lock_grades(tx, [(await lots.load(tx, lot_id)).grade_id])
    lot = await lots.load(tx, lot_id)
    await _check_in_stock_by(tx, lot_id, day)
    event = _event(tx, data.kind, day, lot.grade_id, entered.eggs, data.reason)
    event = replace(event, lot_id=lot_id)
    change = await _store(tx, event, [event], entered.eggs)
    await _check_all_from_its_lot(tx, event)
    after = await lots.load(tx, lot_id)
    told = {"eggs": after.eggs, "date": day, "reason": data.reason}
    tx.audit("egg_lot", lot.id, data.kind, {"eggs": lot.eggs}, told)
    return extended(after, ChangedLot, entered, change.change)


def _event(
    tx: Tx, kind: ChangeKind, day: dt.date, grade_id: UUID | None, eggs: int, reason: str | None
) -> Event:
    return Event(
        grade_id=grade_id,
        kind=kind,
        day=day,
        late=day < tx.today,
        eggs=0 if kind == "recount" else eggs,
        counted=eggs if kind == "recount" else None,
        record_id=clock.new_id(),
        # What is broken or eaten was good. What is dumped, or found missing, was the oldest.
        shelf_life_days=tx.farm.shelf_life_days if kind in EVERYDAY_KINDS else None,
        reason=reason,
    )


async def _store(
    tx: Tx, said: Event, events: list[Event], eggs: int | None, only: Only | None = None
) -> StockChange:
    id = said.record_id
    assert id
    row: dict[str, object] = {"id": id, "kind": said.kind, "change_date": said.day}
    row |= {"eggs": eggs, "limited_to": only}
    row |= {"grade_id": said.grade_id, "lot_id": said.lot_id, "reason": said.reason}
    await tx.insert(stock_changes, [row])
    await ledger.lock_grades(tx, (event.grade_id for event in events))
    same = {"day": said.day, "kind": said.kind, "grade": said.grade_id, "lot": said.lot_id}
    # A count made twice changes nothing.
    adds = tx.holds_duplicates and not said.is_count
    if adds and (twin := await tx.value(_TWIN, id=id, eggs=eggs, **same)):
        what = msg(
            "The same {kind} of {eggs} eggs was just recorded.", kind=Choice(said.kind), eggs=eggs
        )
        raise holds.duplicate(what, twin)
    await posting.post(tx, events)
    change = await changes.load(tx, id)
    tx.audit(changes.KIND.name, id, "created", after=change)
    return change


def _hold_surplus(tx: Tx, change: StockChange, level: levels.GradeStock) -> None:
    """A count of many times what the book has is probably in the wrong unit."""
    if change.kind == "recount" and change.eggs:
        expected = change.eggs - change.change
        if change.change > 0 and holds.far_from(change.eggs, expected):
            tx.hold(
                msg(
                    "This counts {eggs} {grade} eggs, where the book has {expected}.",
                    eggs=change.eggs,
                    grade=level.grade,
                    expected=expected,
                )
            )


async def _check_in_stock_by(tx: Tx, lot_id: UUID, day: dt.date) -> None:
    first_day = await tx.value(_FIRST_DAY, lot=lot_id)
    if first_day is None:
        raise Conflict(
            "never_laid",
            msg(
                "This lot's entry or purchase was voided, or corrected to have none of this "
                "grade. Put that right instead."
            ),
        )
    if day < first_day:
        raise Invalid(
            "invalid_input", msg("These eggs came into stock later, on {day}.", day=first_day)
        )


async def _check_all_from_its_lot(tx: Tx, event: Event) -> None:
    """Other lots make up for a named one only when a later entry leaves it short."""
    held = await tx.value(
        "SELECT CAST(-sum(change) AS bigint) FROM stock_movements"
        " WHERE farm_id = :farm AND event_id = :event AND lot_id = :lot",
        event=event.id,
        lot=event.lot_id,
    )
    if not event.is_count and (held or 0) < event.eggs:
        raise Invalid(
            "insufficient_stock",
            msg(
                "This lot had {held} eggs on {day}, not {eggs}. Check the quantity, or record "
                "the change for the whole grade.",
                held=held or 0,
                day=event.day,
                eggs=event.eggs,
            ),
        )
