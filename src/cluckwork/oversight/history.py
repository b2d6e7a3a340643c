"""One record's history, as anyone who may read the record may see it."""

import datetime as dt
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints
from uuid import UUID

from typing_extensions import TypedDict

from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, Via
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.stored import revive
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.oversight.kinds import KINDS, State

_MONEY_TIER_ONLY = frozenset({"credit_limit"})
_LISTING = Listing(
    "history",
    "SELECT * FROM audit_events WHERE farm_id = :farm AND kind = :kind AND record_id = :record",
    {"id": UUID},
    descending=True,
)


def _fact_types() -> dict[str, Any]:
    types: dict[str, Any] = {"status": State | None}
    for kind in KINDS.values():
        hints = get_type_hints(kind.view, include_extras=True)
        for name in kind.facts.split():
            types[name] = hints[name] | types.get(name)
    return types


# The fields whose values a history shows. Free text is named in `changed` and no more.
Facts = TypedDict("Facts", _fact_types(), total=False)  # type: ignore[misc]


@dataclass(slots=True)
class HistoryEvent:
    id: Id
    at: dt.datetime
    action: str
    user_id: Id | None
    user: str
    via: Via
    app: str | None
    changed: list[str]
    before: Facts
    after: Facts


@reads
async def read(tx: Tx, kind: str, ref: Ref, query: PageQuery) -> Page[HistoryEvent]:
    """Newest first."""
    record = await KINDS[kind].read(tx, ref)
    return await _LISTING.page(tx, query, _event, kind=kind, record=record.id)


@reads
async def read_with_text(tx: Tx, kind: str, ref: Ref, query: PageQuery) -> Page[HistoryEvent]:
    """For a person, who may also read notes and reasons. No tool may return this."""
    record = await KINDS[kind].read(tx, ref)
    return await _LISTING.page(tx, query, _event_with_text, kind=kind, record=record.id)


def _event_with_text(tx: Tx, row: Row) -> HistoryEvent:
    """Those who may read the whole audit trail get every value."""
    event, texts = _event(tx, row), _text_fields(row["kind"])
    for facts, stored in ((event.before, row["before"]), (event.after, row["after"])):
        shown = (stored or {}).items()
        facts.update({name: value for name, value in shown if name in texts or tx.may(ADMIN_ONLY)})  # type: ignore[typeddict-item]
    return event


@cache
def _text_fields(kind: str) -> set[str]:
    hints = get_type_hints(KINDS[kind].view)
    return {"reason", *(name for name, hint in hints.items() if hint in (str, str | None))}


def _event(tx: Tx, row: Row) -> HistoryEvent:
    hidden = frozenset() if tx.may(SALES_ACCESS) else _MONEY_TIER_ONLY
    before, after = (
        {name: value for name, value in (fields or {}).items() if name not in hidden}
        for fields in (row["before"], row["after"])
    )
    return HistoryEvent(
        id=row["id"],
        at=row["created_at"],
        action=row["action"],
        user_id=row["user_id"],
        user=row["user_name"],
        via=row["via"],
        app=row["app_name"],
        changed=sorted(before | after),
        before=_facts(row["kind"], before),
        after=_facts(row["kind"], after),
    )


def _facts(kind: str, fields: dict[str, Any]) -> Any:
    shown = {"status", "date", *KINDS[kind].facts.split()}
    return revive(Facts, {name: value for name, value in fields.items() if name in shown})
