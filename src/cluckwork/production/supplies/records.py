"""What a use of a supply looks like, and reading them."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.data_sets import DataSet, join
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Dates, Ref
from cluckwork.core.kinds import name_in
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.supplies.catalogue import supplies
from cluckwork.production.supplies.measures import ShownQuantity, plain

NOUN = msg("use of a supply")

UseStatus = Literal["draft", "recorded", "voided"]
SupplyFilter = Annotated[
    Ref | None, Field(validation_alias="supply_id", description="Only this one: name or id.")
]

USES = f"""
    SELECT r.*, s.name AS supply, s.unit, {name_in("flocks", "flock_id")} AS flock
    FROM supply_uses r JOIN supplies s ON s.farm_id = r.farm_id AND s.id = r.supply_id
    WHERE r.farm_id = :farm
"""
_LISTING = Listing(
    "supply uses",
    f"{USES} AND r.status <> 'draft'",
    {"r.use_date": date, "r.id": UUID},
    {
        "supply": "r.supply_id = :supply",
        "flock": "r.flock_id = :flock",
        "among": "(r.flock_id IS NULL OR r.flock_id = ANY(:among))",
        "date_from": "r.use_date >= :date_from",
        "date_to": "r.use_date <= :date_to",
    },
    descending=True,
)

EXPORT = DataSet(
    name="supply-uses",
    about=msg("Feed and other supplies used, by day and flock."),
    table="supply_uses",
    columns="""r.id, r.status, r.use_date AS date, s.name AS supply,
            trim_scale(r.quantity) AS quantity, s.unit,
            f.name AS flock, r.entry_id, r.note, r.void_reason""",
    order="r.use_date, r.id",
    dated_by="r.use_date",
    joins=join("supplies", "s", "r.supply_id") + join("flocks", "f", "r.flock_id"),
)


class UseQuery(Dates, PageQuery):
    supply: SupplyFilter = None
    flock: FlockFilter = None


@dataclass(slots=True)
class SupplyUse:
    id: Id
    date: date
    supply_id: Id
    supply: str
    quantity: ShownQuantity
    unit: str
    not_costed: ShownQuantity  # The part that no purchase covers yet.
    flock_id: Id | None
    flock: str | None
    entry_id: Id | None
    status: UseStatus
    note: str | None
    void_reason: str | None


def show(tx: Tx, row: Row) -> SupplyUse:
    return SupplyUse(
        id=row["id"],
        date=row["use_date"],
        supply_id=row["supply_id"],
        supply=row["supply"],
        quantity=plain(row["quantity"]),
        unit=row["unit"],
        not_costed=plain(row["uncovered"]),
        flock_id=row["flock_id"],
        flock=row["flock"],
        entry_id=row["entry_id"],
        status=row["status"],
        note=row["note"],
        void_reason=row["void_reason"],
    )


async def load(tx: Tx, id: UUID) -> SupplyUse:
    row = await tx.first(f"{USES} AND r.id = :id", id=id)
    if row is None:
        raise NotFound(NOUN)
    if row["flock_id"]:
        tx.require_flock(row["flock_id"], NOUN)
    return show(tx, row)


async def listed(tx: Tx, query: UseQuery) -> Page[SupplyUse]:
    """Newest first, voided ones included."""
    return await _LISTING.page(
        tx,
        query,
        show,
        supply=await supplies.filter_id(tx, query.supply),
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        date_from=query.date_from,
        date_to=query.date_to,
    )


get = reads(load)
page = reads(listed)
