"""Eggs that no flock of the farm laid: opening stock, and what is bought in."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core import holds
from cluckwork.core.inputs import AnyCase, Day, Input, Name, Quantity, Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.production.dates import check_order
from cluckwork.production.grades import grades
from cluckwork.production.stock import ledger, lots, posting
from cluckwork.production.stock.events import Event
from cluckwork.production.stock.lots import ChangedLot
from cluckwork.production.units import UnitChoice, units

_TWIN = f"""
    SELECT l.id FROM egg_lots l
    WHERE farm_id = :farm AND grade_id = :grade AND laid_on = :laid_on AND id <> :id
      AND source = :source AND {holds.JUST_NOW} AND EXISTS (
        SELECT FROM stock_movements
        WHERE farm_id = l.farm_id AND lot_id = l.id AND kind = l.source AND change = :eggs)
"""


class Bought(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Quantity = Field(description="How many of `unit`.")
    unit: UnitChoice = None
    laid_on: Day | None = Field(
        None, description="Default: today. Orders dated earlier cannot draw on it."
    )
    best_before: Day | None = Field(None, description="Without it, the lot never expires.")


class NewEggLot(Bought):
    source: Annotated[Literal["opening", "purchase"], AnyCase] = Field(
        "opening", description="`opening` stock or a `purchase`."
    )
    supplier: Name | None = Field(None, description="Who sold them.")
    note: Text | None = Field(None, description="Free text.")


@writes("egg_lot.create")
async def create(tx: Tx, data: NewEggLot) -> ChangedLot:
    day = holds.happened_on(tx, data.laid_on, "laid_on")
    (lot,) = await _add(tx, [data], day, data.source, data.supplier, note=data.note)
    same = {"id": lot.id, "grade": lot.grade_id, "laid_on": day, "source": data.source}
    if tx.holds_duplicates and (twin := await tx.value(_TWIN, eggs=lot.change, **same)):
        what = msg("{eggs} {grade} eggs were just added.", eggs=lot.change, grade=lot.grade)
        raise holds.duplicate(what, twin)
    return lot


async def buy(
    tx: Tx, expense_id: UUID, day: date, bought: Sequence[Bought], supplier: str | None = None
) -> list[ChangedLot]:
    """Lots that arrive on a day, as part of an expense. They keep its supplier's name."""
    return await _add(tx, bought, day, "purchase", supplier, record_id=expense_id)


async def undo_purchase(tx: Tx, expense_id: UUID) -> None:
    events = await posting.stored(tx, "record_id", expense_id)
    await posting.void(tx, events, posting.Cause("voided"))


async def _add(
    tx: Tx,
    bought: Sequence[Bought],
    day: date,
    source: Literal["opening", "purchase"],
    supplier: str | None,
    *,
    note: str | None = None,
    record_id: UUID | None = None,
) -> list[ChangedLot]:
    new = [
        ledger.NewLot(
            grade_id=(await grades.find_active(tx, each.grade))["id"],
            source=source,
            laid_on=_laid_on(each, day),
            best_before=each.best_before,
            supplier=supplier,
            note=note,
        )
        for each in bought
    ]
    entered = [await units.count(tx, each.quantity, each.unit) for each in bought]
    await ledger.open_lots(tx, new)
    arrivals = [
        Event(
            grade_id=lot.grade_id,
            kind=source,
            day=day,
            late=day < tx.today,
            eggs=measure.eggs,
            lot_id=lot.id,
            record_id=record_id,
        )
        for lot, measure in zip(new, entered, strict=True)
    ]
    await posting.post(tx, arrivals)
    added = []
    for each, measure in zip(new, entered, strict=True):
        lot = await lots.load(tx, each.id)
        tx.audit("egg_lot", lot.id, "created", after=lot)
        added.append(extended(lot, ChangedLot, measure, measure.eggs))
    return added


def _laid_on(bought: Bought, arrived: date) -> date:
    laid_on = bought.laid_on or arrived
    check_order(laid_on=laid_on, date=arrived)
    check_order(laid_on=bought.laid_on, best_before=bought.best_before)
    return laid_on
