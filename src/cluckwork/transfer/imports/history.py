"""Listing a farm's imports, and undoing one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from cluckwork.core.access import ADMIN_ONLY, OWNER_ONLY
from cluckwork.core.errors import Conflict, NotFound
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.db.database import BULK_WRITE
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.service import KINDS

_SELECT = "SELECT r.* FROM imports r WHERE r.farm_id = :farm AND r.created + r.updated > 0"
_LISTING = Listing(
    "import", _SELECT, {"r.id": UUID}, {"kinds": "r.kind = ANY(:kinds)"}, descending=True
)
_CHANGED_SINCE = """
    SELECT r.kind FROM import_records r
    JOIN audit_events e ON e.farm_id = r.farm_id AND e.record_id = r.record_id
    WHERE r.farm_id = :farm AND r.import_id = :id AND r.action IN ('created', 'came_along')
      AND e.action IN ('corrected', 'returned')
    LIMIT 1
"""
_FORGET = """
    WITH keys AS (DELETE FROM import_keys WHERE farm_id = :farm AND import_id = :id),
    records AS (DELETE FROM import_records WHERE farm_id = :farm AND import_id = :id)
    UPDATE imports SET status = 'undone' WHERE farm_id = :farm AND id = :id RETURNING *
"""


@dataclass(slots=True, kw_only=True)
class Import:
    id: Id
    kind: str
    status: Literal["imported", "undone"]
    at: datetime
    user: str | None
    rows: int
    created: int
    updated: int
    undoable: bool  # Whether undoing may be tried. Later records can still stand in its way.


def _show(_: Tx, row: Row) -> Import:
    return Import(
        id=row["id"],
        kind=row["kind"],
        status=row["status"],
        at=row["created_at"],
        user=row["user_name"],
        rows=row["rows"],
        created=row["created"],
        updated=row["updated"],
        undoable=row["status"] == "imported" and row["options"] is not None,
    )


@reads
async def page(tx: Tx, query: PageQuery) -> Page[Import]:
    tx.require(ADMIN_ONLY, msg("see the imports"))
    kinds = [name for name, each in KINDS.items() if tx.has_scope(each.read_scope)]
    return await _LISTING.page(tx, query, _show, kinds=kinds)


async def _find(tx: Tx, id: UUID) -> Row:
    if row := await tx.first(f"{_SELECT} AND r.id = :id", id=id):
        tx.caller.require_scope(KINDS[row["kind"]].scope)
        return row
    raise NotFound(msg("import"))


@reads
async def get(tx: Tx, id: UUID) -> Import:
    tx.require(ADMIN_ONLY, msg("see the imports"))
    return _show(tx, await _find(tx, id))


@writes("import.undo", mode=BULK_WRITE)
async def undo(tx: Tx, id: UUID) -> Import:
    """Delete what it added and put back what it changed, or refuse if anything depends on it."""
    tx.require(OWNER_ONLY, msg("undo an import"))
    tx.holds_unusual = tx.holds_duplicates = False
    await tx.advisory_lock("import")
    row = await _find(tx, id)
    if row["status"] == "undone":
        raise Conflict("invalid_transition", msg("That import has been undone already."))
    if row["options"] is None:
        text = msg("That import kept no list of its records, so void them one by one instead.")
        raise Conflict("invalid_transition", text)
    if kind := await tx.value(_CHANGED_SINCE, id=id):
        text = msg(
            "A {noun} from that import has been corrected or returned since, which undoing would "
            "lose.",
            noun=AUDITED_KINDS[kind].noun,
        )
        raise Conflict("in_use", text)
    await KINDS[row["kind"]].undo(tx, Done(tx, id))
    tx.audit("import", id, "undone", after={"kind": row["kind"]})
    return _show(tx, await tx.one(_FORGET, id=id))
