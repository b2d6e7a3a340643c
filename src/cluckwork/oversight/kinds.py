"""Every kind of record that the services declare."""

from typing import TYPE_CHECKING, Literal

from cluckwork.core.data_sets import DataSet
from cluckwork.core.discovery import SERVICE_PACKAGES, declared
from cluckwork.core.kinds import RecordKind
from cluckwork.core.messages import msg
from cluckwork.core.named import NamedRecords
from cluckwork.db.schema import identity

_TRAIL = DataSet(
    name="audit",
    about=msg("Who did what to which record, and when."),
    table="(SELECT * FROM audit_events WHERE kind <> ALL(:hidden))",
    columns="r.id, r.created_at, r.user_name, r.via, r.app_name, r.kind, r.record_id, r.action",
    dated_by="CAST(r.created_at AT TIME ZONE :timezone AS date)",
)
_ONLY_IN_THE_TRAIL = [
    RecordKind(name="farm", noun=msg("farm"), exports=[_TRAIL]),
    RecordKind(name="user", noun=msg("user"), table=identity.users, label="r.name"),
    RecordKind(
        name="token", noun=msg("token"), table=identity.tokens, label="coalesce(r.label, '')"
    ),
    RecordKind(
        name="connection", noun=msg("connected app"), table=identity.connections, label="r.app_name"
    ),
    RecordKind(name="import", noun=msg("import")),
    RecordKind(name="export", noun=msg("export")),
]
_DECLARED = [
    *(records.kind for records in declared(NamedRecords, *SERVICE_PACKAGES)),  # type: ignore[type-abstract]
    *declared(RecordKind, *SERVICE_PACKAGES),
]

AUDITED_KINDS = {kind.name: kind for kind in (*_DECLARED, *_ONLY_IN_THE_TRAIL)}
# Those that have a history and a page of their own.
KINDS = {name: kind for name, kind in AUDITED_KINDS.items() if kind.load}

_STATES = {state for kind in _DECLARED for move in kind.moves for state in (move.source, move.to)}
if TYPE_CHECKING:
    State = str
else:
    State = Literal[tuple(sorted(_STATES))]
