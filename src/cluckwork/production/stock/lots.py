"""Egg lots: the eggs of one grade from one entry, or from opening stock or a purchase."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ANY_ROLE
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates, Ref
from cluckwork.core.kinds import RecordKind, name_in
from cluckwork.core.messages import Message, msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import egg_lots
from cluckwork.production import exports
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.grades import grades
from cluckwork.production.stock import ledger
from cluckwork.production.stock.shelf import BEST_BEFORE, best_before, near_days
from cluckwork.production.units import Measure

LotStatus = Literal["in_stock", "sellable", "near_date", "expired", "withheld", "ungraded", "any"]

_LOTS = """
    SELECT l.*,
        (SELECT name FROM grades WHERE farm_id = l.farm_id AND id = l.grade_id) AS grade,
        (SELECT name FROM flocks WHERE farm_id = l.farm_id AND id = l.flock_id) AS flock
    FROM egg_lots l WHERE l.farm_id = :farm
"""
_NOT_WITHHELD = "l.quantity > 0 AND NOT l.withheld"
_LISTING = Listing(
    "egg lots",
    _LOTS,
    {"l.laid_on": date, "l.id": UUID},
    {
        "flock": "l.flock_id = :flock",
        "among": "l.flock_id = ANY(:among)",
        "grade": "l.grade_id = :grade",
        "in_stock": "l.quantity > 0",
        "sellable": f"{_NOT_WITHHELD} AND l.grade_id IS NOT NULL"
        f" AND ({BEST_BEFORE} < :today) IS NOT TRUE",
        "near_date": f"{_NOT_WITHHELD} AND {BEST_BEFORE} BETWEEN :today AND :soon",
        "expired": f"{_NOT_WITHHELD} AND {BEST_BEFORE} < :today",
        "withheld": "l.quantity > 0 AND l.withheld",
        "ungraded": "l.quantity > 0 AND l.grade_id IS NULL",
        "date_from": "l.laid_on >= :date_from",
        "date_to": "l.laid_on <= :date_to",
    },
)


class LotQuery(Dates, PageQuery):
    flock: FlockFilter = None
    grade: Ref | None = Field(None, validation_alias="grade_id", description="Name or id.")
    status: Annotated[LotStatus, AnyCase] = Field(
        "in_stock",
        description="`in_stock`, `sellable`, `near_date`, `expired`, `withheld`, `ungraded`, "
        "or `any` for empty lots too.",
    )


@dataclass(slots=True)
class EggLot:
    id: Id
    grade_id: Id | None  # Null while the eggs wait to be graded.
    grade: str | None
    source: ledger.Source
    flock_id: Id | None
    flock: str | None
    entry_id: Id | None
    supplier: str | None
    laid_on: date
    age_days: int
    best_before: date | None
    expired: bool
    eggs: int
    withheld: bool
    note: str | None


@dataclass(slots=True)
class ChangedLot(EggLot):
    """A lot after a write, with what the caller gave in their unit and in eggs."""

    entered: Measure
    change: int


def show(tx: Tx, row: Row) -> EggLot:
    life = tx.farm.shelf_life_days
    last_day = best_before(row["laid_on"], row["flock_id"], row["best_before"], life)
    return EggLot(
        id=row["id"],
        grade_id=row["grade_id"],
        grade=row["grade"],
        source=row["source"],
        flock_id=row["flock_id"],
        flock=row["flock"],
        entry_id=row["entry_id"],
        supplier=row["supplier"],
        laid_on=row["laid_on"],
        age_days=(tx.today - row["laid_on"]).days,
        best_before=last_day,
        expired=last_day is not None and last_day < tx.today,
        eggs=row["quantity"],
        withheld=row["withheld"],
        note=row["note"],
    )


async def load(tx: Tx, id: UUID) -> EggLot:
    row = await tx.first(f"{_LOTS} AND l.id = :id", id=id)
    if row is None:
        raise NotFound(KIND.noun)
    tx.require_flock(row["flock_id"], KIND.noun)
    return show(tx, row)


get = reads(load)


@reads
async def page(tx: Tx, query: LotQuery) -> Page[EggLot]:
    life = tx.farm.shelf_life_days
    return await _LISTING.page(
        tx,
        query,
        show,
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        grade=await grades.filter_id(tx, query.grade),
        date_from=query.date_from,
        date_to=query.date_to,
        shelf_life=life,
        soon=tx.today + timedelta(near_days(life)) if query.status == "near_date" else None,
        **{query.status: True},
    )


def _title(lot: EggLot) -> Message:
    return msg("{grade}, laid {day}", grade=lot.grade or msg("Ungraded"), day=lot.laid_on)


KIND = RecordKind(
    name="egg_lot",
    noun=msg("egg lot"),
    table=egg_lots,
    label=f"coalesce({name_in('grades', 'grade_id')}, {name_in('flocks', 'flock_id')})",
    view=EggLot,
    load=load,
    title=_title,
    readers=ANY_ROLE,
    facts="grade flock laid_on eggs withheld",
    exports=[exports.EGG_LOTS, exports.STOCK_MOVEMENTS],
    api_path="/stock/lots",
    page_path="/stock",
)
