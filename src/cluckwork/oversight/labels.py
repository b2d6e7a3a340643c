"""Names for what the audit trail holds only as ids: its records, people and apps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.oversight.trail import AuditEvent

MAX_ACTORS = 200


def _name_in(noun: str) -> str:
    return f"(SELECT name FROM {noun}s WHERE farm_id = :farm AND id = r.{noun}_id)"


# For each kind, its table and what to call a row `r` of it.
_LABELS = {
    "sales_order": ("orders", f"r.reference || ' for ' || {_name_in('customer')}"),
    "payment": ("payments", _name_in("customer")),
    "daily_entry": ("daily_entries", _name_in("flock")),
    "withdrawal": ("withdrawals", _name_in("flock")),
    "egg_lot": ("egg_lots", _name_in("grade")),
    "token": ("tokens", "coalesce(r.label, '')"),
    "connection": ("connections", "r.app_name"),
} | {
    kind: (f"{kind}s", "r.name")
    for kind in ("customer", "product", "grade", "unit", "flock", "user")
}
_PEOPLE = f"SELECT id, name FROM users WHERE farm_id = :farm ORDER BY name, id LIMIT {MAX_ACTORS}"
_APPS = f"""
    SELECT r.id, r.app_name, {_name_in("user")}, r.revoked_at IS NULL FROM connections r
    WHERE r.farm_id = :farm ORDER BY r.id DESC LIMIT {MAX_ACTORS}
"""


@dataclass(slots=True)
class App:
    id: UUID
    name: str
    user: str
    connected: bool


@dataclass(slots=True)
class Labels:
    records: dict[UUID, str]  # A deleted record has none.
    people: dict[UUID, str]
    apps: list[App]  # The newest first, with those that were disconnected.


@reads
async def read(tx: Tx, events: Sequence[AuditEvent]) -> Labels:
    tx.require(ADMIN_ONLY, "read the audit trail")
    ids = defaultdict(list)
    for event in events:
        ids[event.kind].append(event.record_id)
    records: dict[UUID, str] = {}
    for kind in ids.keys() & _LABELS.keys():
        table, label = _LABELS[kind]
        sql = f"SELECT r.id, {label} FROM {table} r WHERE r.farm_id = :farm AND r.id = ANY(:ids)"
        records |= {row[0]: row[1] for row in await tx.all(sql, ids=ids[kind])}
    people = {row["id"]: row["name"] for row in await tx.all(_PEOPLE)}
    return Labels(records, people, [App(*row) for row in await tx.all(_APPS)])
