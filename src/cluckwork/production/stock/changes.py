"""Stock changes, which are breakage, own use, disposals and recounts: reading and voiding them."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core import own_corrections
from cluckwork.core.access import ANY_ROLE, ENTRIES_WRITE, FARM_MANAGE, PRODUCTION_WRITE
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates, Ref, WithReason
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import Choice, msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import stock_changes
from cluckwork.production import exports
from cluckwork.production.grades import grades
from cluckwork.production.stock import posting

ChangeKind = Annotated[Literal["breakage", "own_use", "disposal", "recount"], AnyCase]
Only = Annotated[Literal["withheld", "expired"], AnyCase]

EVERYDAY_KINDS = ("breakage", "own_use")

# A change to a whole grade is farm-wide, as stock is. One to a lot is seen as its lot is.
_CHANGES = f"""
    SELECT r.*, r.change_date AS date, r.limited_to AS only,
        {name_in("grades", "grade_id")} AS grade,
        (SELECT CAST(coalesce(sum(m.change), 0) AS bigint) FROM stock_events e, LATERAL (
            SELECT change FROM stock_movements
            WHERE farm_id = :farm AND event_id = e.id OFFSET 0) m
         WHERE e.farm_id = :farm AND e.record_id = r.id) AS change
    FROM stock_changes r
    WHERE r.farm_id = :farm AND (CAST(:among AS uuid[]) IS NULL OR r.lot_id IS NULL OR EXISTS (
        SELECT FROM egg_lots WHERE farm_id = :farm AND id = r.lot_id AND flock_id = ANY(:among)))
"""
_LISTING = Listing(
    "stock changes",
    _CHANGES,
    {"r.change_date": dt.date, "r.id": UUID},
    {
        "grade": "r.grade_id = :grade",
        "date_from": "r.change_date >= :date_from",
        "date_to": "r.change_date <= :date_to",
    },
    descending=True,
)


class ChangeQuery(Dates, PageQuery):
    grade: Ref | None = Field(None, validation_alias="grade_id", description="Name or id.")


@dataclass(slots=True)
class StockChange:
    id: Id
    kind: ChangeKind
    status: Literal["recorded", "voided"]
    date: dt.date
    grade_id: Id | None
    grade: str | None
    lot_id: Id | None
    only: Only | None
    eggs: int | None  # Taken out, or counted. Null for all that was withheld or expired.
    change: int  # To stock, as things stand now: a late entry can alter a count's difference.
    reason: str | None
    void_reason: str | None


def show(tx: Tx, row: Row) -> StockChange:
    return from_row(StockChange, row)


async def load(tx: Tx, id: UUID) -> StockChange:
    row = await tx.first(f"{_CHANGES} AND r.id = :id", id=id, among=tx.caller.flock_ids)
    if row is None:
        raise NotFound(KIND.noun)
    return show(tx, row)


get = reads(load)


@reads
async def page(tx: Tx, query: ChangeQuery) -> Page[StockChange]:
    return await _LISTING.page(
        tx,
        query,
        show,
        among=tx.caller.flock_ids,
        grade=await grades.filter_id(tx, query.grade),
        date_from=query.date_from,
        date_to=query.date_to,
    )


@writes("stock_change.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> StockChange:
    await tx.execute(
        "SELECT FROM stock_changes WHERE farm_id = :farm AND id = :id FOR NO KEY UPDATE", id=id
    )
    before = await load(tx, id)
    KIND.check_move(tx, before.status, "voided")
    await own_corrections.require_admin_or_author(tx, id, msg("void this stock change"))
    if before.kind not in EVERYDAY_KINDS:
        tx.caller.require_scope(FARM_MANAGE)
    await tx.update(stock_changes, id, {"status": "voided", "void_reason": data.reason})
    events = await posting.stored(tx, "record_id", id)
    await posting.void(tx, events, posting.Cause("voided", data.reason))
    after = await load(tx, id)
    tx.audit(KIND.name, id, "voided", before, after)
    return after


KIND = RecordKind(
    name="stock_change",
    noun=msg("stock change"),
    table=stock_changes,
    label=f"coalesce({name_in('grades', 'grade_id')}, '')",
    view=StockChange,
    load=load,
    title=lambda each: msg("Stock change: {kind}, {day}", kind=Choice(each.kind), day=each.date),
    readers=ANY_ROLE,
    write_scope=ENTRIES_WRITE,
    moves=[voiding("recorded", PRODUCTION_WRITE, void, WithReason)],
    facts="grade date eggs",
    exports=[exports.STOCK_CHANGES],
    api_path="/stock/changes",
    page_path="/stock/changes",
)
