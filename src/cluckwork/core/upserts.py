"""Saving a batch of named records: each is created or updated, all or nothing."""

from dataclasses import dataclass
from typing import Annotated, Generic, Literal
from uuid import UUID

from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import AnyCase
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.named import Changes, NamedRecords, View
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


def saving(records: NamedRecords[View]) -> Service[..., Saved[View]]:
    """The service that saves batches of these records."""

    async def save(
        tx: Tx, items: list[Upsert], match_on: MatchOn, *, match_on_given: bool = False
    ) -> Saved[View]:
        # Or two calls could both create one name.
        await tx.advisory_lock(f"save {records.kind.name}")
        if len(items) > 1:
            await _lock_existing(tx, records, items, match_on)
        saved: dict[UUID, SavedItem[View]] = {}
        for position, item in enumerate(items):
            try:
                result = await _upsert(tx, records, item, match_on, match_on_given)
                if result.id in saved:
                    raise Invalid(
                        "repeated_item",
                        msg(
                            'An earlier item is also the {noun} "{name}". '
                            "Give each record once, or add a namesake with match_on `none`.",
                            noun=records.kind.noun,
                            name=result.name,
                        ),
                    )
                saved[result.id] = result
            except Refusal as refusal:
                refusal.text = msg(
                    "{item}: {problem} Nothing was saved.",
                    item=FieldName(f"items.{position}"),
                    problem=refusal.text,
                )
                raise
        return Saved(list(saved.values()))

    returns = Saved[records.view]  # type: ignore[name-defined]
    return writes(f"{records.kind.name}.save", returns=returns)(save)


async def _lock_existing(
    tx: Tx, records: NamedRecords[View], items: list[Upsert], match_on: MatchOn
) -> None:
    names = [item.changes.get("name") for item in items if match_on == "name" and not item.id]
    matches = await tx.all(
        f"SELECT id FROM {records.table.name} WHERE farm_id = :farm AND name_key = ANY(:keys)",
        keys=[name_key(name) for name in names if name],
    )
    ids = [item.id for item in items if item.id] + [row["id"] for row in matches]
    renaming = any(item.id and "name" in item.changes for item in items)
    await records.lock_together(tx, ids, renaming=renaming)


async def _upsert(
    tx: Tx, records: NamedRecords[View], item: Upsert, match_on: MatchOn, match_on_given: bool
) -> SavedItem[View]:
    id, changes = item.id, dict(item.changes)
    if (id is None and match_on == "id") or (id and match_on == "none"):
        raise Invalid("invalid_input", msg("match_on `id` needs an id, and `none` takes none."))
    by_name = id is None and match_on == "name" and changes.get("name")
    if by_name and (match := await records.names.find_if_any(tx, by_name)):
        id = match["id"]
        del changes["name"]  # Matching "maria" must not respell "María".
        if not match_on_given:
            records.hold_overwrite(tx, match, changes)
    if id is None:
        (row,) = await records.add(tx, [changes])
        await records.hold_lookalike(tx, row, namesake_meant=match_on == "none")
        return SavedItem(row["id"], row["name"], "created", records.show(tx, row))
    current = await records.lock(tx, id)
    check_version(current["version"], item.version)
    row = await records.change(tx, current, changes)
    return SavedItem(
        id, row["name"], "unchanged" if row is current else "updated", records.show(tx, row)
    )
