"""Names for what the audit trail holds only as ids: its records, people and apps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from sqlalchemy import Date, Table

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.kinds import name_in
from cluckwork.core.messages import msg
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.oversight.trail import AuditEvent

MAX_ACTORS = 200


_PEOPLE = f"SELECT id, name FROM users WHERE farm_id = :farm ORDER BY name, id LIMIT {MAX_ACTORS}"
_APPS = f"""
    SELECT r.id, r.app_name, {name_in("users", "user_id")}, r.revoked_at IS NULL FROM connections r
    WHERE r.farm_id = :farm ORDER BY r.id DESC LIMIT {MAX_ACTORS}
"""


@dataclass(slots=True)
class App:
    id: UUID
    name: str
    user: str
    connected: bool


@dataclass(slots=True)
class Label:
    name: str | None
    day: date | None  # With the flock, this tells one entry or lot from another.
    flock: str | None


@dataclass(slots=True)
class Labels:
    records: dict[UUID, Label]  # A deleted record has none.
    people: dict[UUID, str]
    apps: list[App]  # The newest first, with those that were disconnected.


@reads
async def read(tx: Tx, events: Sequence[AuditEvent]) -> Labels:
    tx.require(ADMIN_ONLY, msg("read the audit trail"))
    ids = defaultdict(list)
    for event in events:
        ids[event.kind].append(event.record_id)
    records: dict[UUID, Label] = {}
    for kind, declared in AUDITED_KINDS.items():
        if kind not in ids or declared.table is None:
            continue
        table, label = declared.table.name, _label_columns(declared.table, declared.label or "NULL")
        sql = f"SELECT r.id, {label} FROM {table} r WHERE r.farm_id = :farm AND r.id = ANY(:ids)"
        records |= {row[0]: Label(*row[1:]) for row in await tx.all(sql, ids=ids[kind])}
    people = {row["id"]: row["name"] for row in await tx.all(_PEOPLE)}
    return Labels(records, people, [App(*row) for row in await tx.all(_APPS)])


def _label_columns(table: Table, label: str) -> str:
    """A record with no name of its own goes by its first date."""
    days = [f"r.{column.name}" for column in table.c if isinstance(column.type, Date)]
    day = days[0] if days and "name" not in table.c else "NULL"
    flock = name_in("flocks", "flock_id")
    return f"{label}, {day}, {flock if 'flock_id' in table.c and flock not in label else 'NULL'}"
