"""Submitting, deleting and voiding a daily entry."""

from uuid import UUID

from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    PRODUCTION_WRITE,
)
from cluckwork.core.inputs import WithReason
from cluckwork.core.kinds import (
    DELETED,
    Move,
    RecordKind,
    deleting,
    name_in,
    voiding,
)
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.production import daily_entries
from cluckwork.production import exports
from cluckwork.production.entries import records
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.entries.storing import rewrite
from cluckwork.production.flocks import flocks
from cluckwork.production.supplies import usage


@writes("daily_entry.submit")
async def submit(tx: Tx, id: UUID) -> DailyEntry:
    flock, entry = await records.lock(tx, id)
    KIND.check_move(tx, entry.status, "submitted")
    flocks.refuse_archived(flock)
    return await rewrite(tx, flock, entry, entry.counts(), "submitted", status="submitted")


@writes("daily_entry.delete")
async def delete(tx: Tx, id: UUID) -> DailyEntry:
    _, entry = await records.lock(tx, id)
    KIND.check_move(tx, entry.status, DELETED)
    await usage.set_for_entry(tx, id, entry.flock_id, entry.date, DELETED)
    await tx.execute("DELETE FROM daily_entries WHERE farm_id = :farm AND id = :id", id=id)
    tx.audit("daily_entry", id, DELETED, before=entry)
    return entry


@writes("daily_entry.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> DailyEntry:
    flock, entry = await records.lock(tx, id)
    KIND.check_move(tx, entry.status, "voided")
    columns = {"status": "voided", "reason": data.reason, "opening_birds": None}
    return await rewrite(tx, flock, entry, entry.counts(), "voided", None, **columns)


KIND = RecordKind(
    name="daily_entry",
    noun=records.NOUN,
    table=daily_entries,
    label=name_in("flocks", "flock_id"),
    view=DailyEntry,
    load=records.load,
    title=lambda entry: msg("{flock}, {day}", flock=entry.flock, day=entry.date),
    readers=ANY_ROLE,
    write_scope=ENTRIES_WRITE,
    moves=[
        Move(
            "draft",
            "submitted",
            PRODUCTION_WRITE,
            "submit",
            msg("Submitting puts the eggs in stock."),
            submit,
        ),
        deleting("draft", PRODUCTION_WRITE, delete),
        voiding("submitted", ADMIN_ONLY, void, WithReason),
    ],
    facts="flock date grades total_eggs cracked dirty discarded deaths water_litres withheld",
    exports=[exports.DAILY_ENTRIES],
    api_path="/daily-entries",
    page_path="/entries",
)
