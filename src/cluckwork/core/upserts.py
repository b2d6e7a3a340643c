"""Saving a batch of named records: each is created or updated, all or nothing."""

from dataclasses import dataclass
from typing import Annotated, Generic, Literal
from uuid import UUID

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import AnyCase
from cluckwork.core.lifecycle import check_version
from cluckwork.core.register import Changes, Register, View
from cluckwork.core.service import Service, writes
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id

MatchOn = Annotated[Literal["name", "id", "none"], AnyCase]
MAX_BATCH = 100


@dataclass(frozen=True, slots=True)
class Upsert:
    id: UUID | None
    version: int | None
    changes: Changes


@dataclass(slots=True)
class SavedItem(Generic[View]):
    id: Id
    name: str
    outcome: Literal["created", "updated", "unchanged"]
    record: View


@dataclass(slots=True)
class Saved(Generic[View]):
    items: list[SavedItem[View]]


def saving(register: Register[View]) -> Service[[list[Upsert], MatchOn], Saved[View]]:
    """The service that saves batches of this register's records."""

    async def save(tx: Tx, items: list[Upsert], match_on: MatchOn) -> Saved[View]:
        await tx.take_turns(f"save {register.kind}")  # Or two calls could both create one name.
        if len(items) > 1:
            await _lock_existing(tx, register, items, match_on)
        saved: dict[UUID, SavedItem[View]] = {}
        for position, item in enumerate(items):
            try:
                result = await _upsert(tx, register, item, match_on)
                if result.id in saved:
                    raise Invalid(
                        "repeated_item",
                        f'An earlier item is also the {register.kind} "{result.name}". '
                        "Give each record once, or add a namesake with match_on `none`.",
                    )
                saved[result.id] = result
            except Refusal as refusal:
                refusal.message = f"items.{position}: {refusal.message} Nothing was saved."
                raise
        return Saved(list(saved.values()))

    returns = Saved[register.view]  # type: ignore[name-defined]
    return writes(save, operation=f"{register.kind}.save", returns=returns)


async def _lock_existing(
    tx: Tx, register: Register[View], items: list[Upsert], match_on: MatchOn
) -> None:
    names = [item.changes.get("name") for item in items if match_on == "name" and not item.id]
    matches = await tx.all(
        f"SELECT id FROM {register.table.name} WHERE farm_id = :farm AND name_key = ANY(:keys)",
        keys=[name_key(name) for name in names if name],
    )
    ids = [item.id for item in items if item.id] + [row["id"] for row in matches]
    renaming = any(item.id and "name" in item.changes for item in items)
    await register.lock_together(tx, ids, renaming=renaming)


async def _upsert(
    tx: Tx, register: Register[View], item: Upsert, match_on: MatchOn
) -> SavedItem[View]:
    id, changes = item.id, dict(item.changes)
    if (id is None and match_on == "id") or (id and match_on == "none"):
        raise Invalid("invalid_input", "match_on `id` needs an id, and `none` takes none.")
    by_name = id is None and match_on == "name" and changes.get("name")
    if by_name and (match := await register.names.find_if_any(tx, by_name)):
        id = match["id"]
        del changes["name"]  # Matching "maria" must not respell "María".
    if id is None:
        (row,) = await register.add(tx, [changes])
        return SavedItem(row["id"], row["name"], "created", register.show(tx, row))
    current = await register.lock(tx, id)
    check_version(current["version"], item.version)
    row = await register.change(tx, current, changes)
    return SavedItem(
        id, row["name"], "unchanged" if row is current else "updated", register.show(tx, row)
    )
