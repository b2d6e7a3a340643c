"""The feed that a daily entry records. It counts while its entry is submitted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated
from uuid import UUID

from pydantic import Field

from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.production.supplies import using
from cluckwork.production.supplies.catalogue import SupplyQuantity, supplies
from cluckwork.production.supplies.measures import ShownQuantity, plain
from cluckwork.production.supplies.records import USES, UseStatus

MAX_FEED_LINES = 10

# A subquery with a row for each use of feed. `kg` is null if the feed's weight is not known.
FEED_KG = """(
    SELECT u.flock_id, u.use_date AS day, u.quantity * s.kg_per_unit AS kg
    FROM supply_uses u JOIN supplies s ON s.farm_id = u.farm_id AND s.id = u.supply_id
    WHERE u.farm_id = :farm AND u.status = 'recorded' AND s.kind = 'feed')
"""
_OF_ENTRIES = f"{USES} AND r.entry_id = ANY(:entries) ORDER BY r.id"
_STATUSES: dict[str, UseStatus] = {"draft": "draft", "submitted": "recorded", "voided": "voided"}

FeedUse = SupplyQuantity
FeedLines = Annotated[list[FeedUse], Field(max_length=MAX_FEED_LINES)]


@dataclass(slots=True)
class FeedLine:
    supply_id: Id
    supply: str
    quantity: ShownQuantity
    unit: str


async def of_entries(tx: Tx, entry_ids: Sequence[UUID]) -> dict[UUID, list[FeedLine]]:
    lines: dict[UUID, list[FeedLine]] = {id: [] for id in entry_ids}
    for row in await tx.all(_OF_ENTRIES, entries=list(entry_ids)):
        line = FeedLine(row["supply_id"], row["supply"], plain(row["quantity"]), row["unit"])
        lines[row["entry_id"]].append(line)
    return lines


async def set_for_entry(
    tx: Tx,
    entry_id: UUID,
    flock_id: UUID,
    day: date,
    status: str,
    feed: Sequence[FeedUse] | None = None,
    add: bool = False,
) -> bool:
    """Follow a locked entry to its new `status`, and say whether its quantities changed.

    `feed` replaces the entry's lines, or is added to them. None keeps them.
    """
    rows = await tx.all(_OF_ENTRIES, entries=[entry_id])
    old = {row["supply_id"]: row["quantity"] for row in rows}
    new = defaultdict(Decimal, old if feed is None or add else {})
    for line in feed or ():
        supply, quantity = await supplies.measure(tx, line, frozenset(old))
        new[supply.id] += quantity
        if not add and quantity != old.get(supply.id):
            await using.hold_large(tx, supply, quantity, flock_id, day)
    if status not in _STATUSES:
        new.clear()
    if new == old and all(row["status"] == _STATUSES[status] for row in rows):
        return False
    stored = [
        using.Unsaved(**{name: row[name] for name in using.Unsaved.__dataclass_fields__})
        for row in rows
    ]
    uses = [
        using.Unsaved(
            supply_id=id,
            quantity=quantity,
            status=_STATUSES[status],
            use_date=day,
            flock_id=flock_id,
            entry_id=entry_id,
        )
        for id, quantity in new.items()
    ]
    await using.post(tx, uses, replacing=stored)
    return new != old
