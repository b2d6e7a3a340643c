"""The farm's whole audit trail, with every value as it was written."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY, Caller, Via
from cluckwork.core.inputs import AnyCase, Dates, Name
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.oversight.trail_search import records_for

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Annotated[Literal[tuple(AUDITED_KINDS)], AnyCase]

_LISTING = Listing(
    "audit",
    """SELECT id, created_at, kind, record_id, action, user_id, user_name, via, app_name,
              connection_id, token_id, before, after
       FROM audit_events WHERE farm_id = :farm""",
    {"id": UUID},
    {
        "kind": "kind = :kind",
        "hidden": "kind <> ALL(:hidden)",
        "record_id": "record_id = :record_id",
        "records": "record_id = ANY(:records)",
        "user_id": "user_id = :user_id",
        "connection_id": "connection_id = :connection_id",
        "since": "id >= :since",
        "until": "id < :until",
    },
    descending=True,
)


class TrailQuery(Dates, PageQuery):
    kind: Kind | None = Field(None, description="Only this kind of record.")
    record_id: UUID | None = Field(None, description="Only this record.")
    search: Name | None = Field(None, description="Part of a name, or a whole number or reference.")
    user_id: UUID | None = Field(None, description="Only what this person did.")
    connection_id: UUID | None = Field(None, description="Only what came through this app.")


@dataclass(slots=True)
class AuditEvent:
    id: Id
    at: datetime
    kind: Kind
    record_id: Id
    action: str
    user_id: Id | None
    user: str
    via: Via
    app: str | None
    connection_id: Id | None
    token_id: Id | None
    before: dict[str, Any] | None
    after: dict[str, Any] | None


@reads
async def page(tx: Tx, query: TrailQuery) -> Page[AuditEvent]:
    """Newest first."""
    tx.require(ADMIN_ONLY, msg("read the audit trail"))
    zone = tx.farm.timezone
    return await _LISTING.page(
        tx,
        query,
        _event,
        kind=query.kind,
        hidden=hidden_kinds(tx.caller) or None,
        record_id=query.record_id,
        records=await records_for(tx, query.search) if query.search else None,
        user_id=query.user_id,
        connection_id=query.connection_id,
        since=query.date_from and clock.first_id_on(query.date_from, zone),
        until=query.date_to and clock.first_id_on(query.date_to + timedelta(days=1), zone),
    )


def hidden_kinds(caller: Caller) -> list[str]:
    """Those whose events the caller's scopes do not cover, such as costs."""
    return [name for name, kind in AUDITED_KINDS.items() if not caller.holds(kind.read_scope)]


def _event(_: Tx, row: Row) -> AuditEvent:
    return AuditEvent(*row)
