"""Holding a day whose counts are unusual, or an addition to it that was just made."""

from datetime import timedelta
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from cluckwork.core import clock, holds
from cluckwork.core.messages import Message
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production import slips
from cluckwork.production.entries.records import DailyEntry

RECENT_EGGS = f"""
    SELECT total_eggs FROM daily_entries
    WHERE farm_id = :farm AND flock_id = :flock AND status = 'submitted' AND entry_date < :day
    ORDER BY entry_date DESC LIMIT {slips.USUAL_DAYS}
"""
_TWIN = """
    SELECT id FROM daily_entries
    WHERE farm_id = :farm AND flock_id = :flock AND status <> 'voided'
      AND last_added = :digest AND last_added_at > :since
"""


async def hold_unusual(tx: Tx, flock: Row, before: DailyEntry | None, entry: DailyEntry) -> None:
    """Only figures that are new or newly submitted are judged, so none is asked about for ever."""
    if not tx.holds_unusual or entry.status == "voided":
        return
    judged = before if before and before.status == entry.status else None
    birds = flock["live_birds"] if entry.opening_birds is None else entry.opening_birds
    eggs, oddities = entry.total_eggs, []
    if not judged or eggs > judged.total_eggs:
        oddities.append(slips.too_many_eggs(entry.flock, entry.date, eggs, birds))
    if entry.status == "submitted" and (not judged or eggs < judged.total_eggs):
        recent = [row[0] for row in await tx.all(RECENT_EGGS, flock=flock["id"], day=entry.date)]
        oddities.append(slips.too_few_eggs(entry.flock, entry.date, eggs, recent))
    if flock["status"] == "active" and (not judged or entry.deaths > judged.deaths):
        oddities.append(slips.too_many_lost(entry.flock, entry.deaths, birds))
    for oddity in filter(None, oddities):
        tx.hold(oddity)


async def hold_repeated(tx: Tx, flock: Row, addition: object, twice: Message) -> dict[str, Any]:
    """Hold what was just added to one of the flock's entries. Returns the columns that note it."""
    digest, now = sha256(to_json(addition)).hexdigest()[:16], clock.now()
    since = now - timedelta(minutes=holds.DUPLICATE_MINUTES)
    if tx.holds_duplicates and (
        twin := await tx.value(_TWIN, flock=flock["id"], digest=digest, since=since)
    ):
        raise holds.duplicate(twice, twin)
    return {"last_added": digest, "last_added_at": now}
