"""Egg lots: the eggs of one grade from one entry, or from opening stock or a purchase."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ANY_ROLE
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates, Day, Input, Quantity, Ref, Text
from cluckwork.core.kinds import RecordKind, name_in
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import egg_lots
from cluckwork.production import exports
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.grades import grades
from cluckwork.production.stock import ledger
from cluckwork.production.units import Measure, UnitChoice, units

_LOTS = """
    SELECT l.*,
        (SELECT name FROM grades WHERE farm_id = l.farm_id AND id = l.grade_id) AS grade,
        (SELECT name FROM flocks WHERE farm_id = l.farm_id AND id = l.flock_id) AS flock
    FROM egg_lots l WHERE l.farm_id = :farm
"""
_LISTING = Listing(
    "egg lots",
    _LOTS,
    {"l.laid_on": date, "l.id": UUID},
    {
        "flock": "l.flock_id = :flock",
        "among": "l.flock_id = ANY(:among)",
        "grade": "l.grade_id = :grade",
        "in_stock": "l.quantity > 0",
        "sellable": "l.quantity > 0 AND NOT l.withheld",
        "withheld": "l.quantity > 0 AND l.withheld",
        "date_from": "l.laid_on >= :date_from",
        "date_to": "l.laid_on <= :date_to",
    },
)


class LotQuery(Dates, PageQuery):
    flock: FlockFilter = None
    grade: Ref | None = Field(
        None, validation_alias="grade_id", description="Only this grade: name or id."
    )
    status: Annotated[Literal["in_stock", "sellable", "withheld", "any"], AnyCase] = Field(
        "in_stock", description="`in_stock`, `sellable`, `withheld`, or `any` for empty lots too."
    )


class NewEggLot(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Quantity = Field(description="How many of `unit`.")
    unit: UnitChoice = None
    source: Annotated[Literal["opening", "purchase"], AnyCase] = Field(
        "opening", description="`opening` stock or a `purchase`."
    )
    laid_on: Day | None = Field(
        None, description="Default: today. Orders dated earlier cannot draw on it."
    )
    note: Text | None = Field(None, description="For people to read.")


@dataclass(slots=True)
class EggLot:
    id: Id
    grade_id: Id
    grade: str
    source: ledger.Source
    flock_id: Id | None
    flock: str | None
    entry_id: Id | None
    laid_on: date
    age_days: int
    eggs: int
    withheld: bool
    note: str | None


@dataclass(slots=True)
class ChangedLot(EggLot):
    """A lot after a write, with what the caller gave in their unit and in eggs."""

    entered: Measure
    change: int


def show(tx: Tx, row: Row) -> EggLot:
    return EggLot(
        row["id"],
        row["grade_id"],
        row["grade"],
        row["source"],
        row["flock_id"],
        row["flock"],
        row["entry_id"],
        row["laid_on"],
        (tx.today - row["laid_on"]).days,
        row["quantity"],
        row["withheld"],
        row["note"],
    )


async def load(tx: Tx, id: UUID) -> EggLot:
    row = await tx.first(f"{_LOTS} AND l.id = :id", id=id)
    if row is None:
        raise NotFound("egg lot")
    tx.require_flock(row["flock_id"], "egg lot")
    return show(tx, row)


get = reads(load)


@reads
async def page(tx: Tx, query: LotQuery) -> Page[EggLot]:
    return await _LISTING.page(
        tx,
        query,
        show,
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        grade=await grades.filter_id(tx, query.grade),
        date_from=query.date_from,
        date_to=query.date_to,
        **{query.status: True},
    )


async def add(tx: Tx, data: NewEggLot) -> ChangedLot:
    laid_on = tx.not_in_future(data.laid_on, "laid_on")
    grade = await grades.find_active(tx, data.grade)
    entered = await units.count(tx, data.quantity, data.unit)
    new = ledger.NewLot(grade["id"], data.source, laid_on, entered.eggs, note=data.note)
    (id,) = await ledger.open_lots(tx, [new])
    lot = await load(tx, id)
    tx.audit("egg_lot", id, "created", after=lot)
    return extended(lot, ChangedLot, entered, entered.eggs)


create = writes("egg_lot.create")(add)

KIND = RecordKind(
    name="egg_lot",
    noun=msg("egg lot"),
    table=egg_lots,
    label=name_in("grades", "grade_id"),
    view=EggLot,
    load=load,
    title=lambda lot: msg("{grade}, laid {day}", grade=lot.grade, day=lot.laid_on),
    readers=ANY_ROLE,
    facts="grade flock laid_on eggs withheld",
    exports=[exports.EGG_LOTS, exports.STOCK_MOVEMENTS],
    api_path="/stock/lots",
    page_path="/stock",
)
