"""Audit events: who did what to which record, with the fields that changed."""

from typing import Any
from uuid import UUID

from pydantic_core import to_jsonable_python

from cluckwork.core import clock
from cluckwork.core.access import Caller

# Bookkeeping, and a figure that depends on who was looking.
_NOT_AUDITED = frozenset({"id", "version", "created_at", "outstanding"})


def event(
    caller: Caller, kind: str, record_id: UUID, action: str, before: object, after: object
) -> dict[str, Any]:
    old, new = _fields(before), _fields(after)
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    return {
        "id": clock.new_id(),
        "kind": kind,
        "record_id": record_id,
        "action": action,
        "user_id": caller.user_id,
        "user_name": caller.name,
        "via": caller.via,
        "app_name": caller.app_name,
        "connection_id": caller.connection_id,
        "token_id": caller.token_id,
        "before": None if before is None else {name: old.get(name) for name in changed},
        "after": None if after is None else {name: new.get(name) for name in changed},
    }


def _fields(record: object) -> dict[str, Any]:
    fields = to_jsonable_python(record) or {}
    return {name: value for name, value in fields.items() if name not in _NOT_AUDITED}
