"""Many days at once, for imports and sample farms: the same rules, with batched writes."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.errors import Conflict, Refusal
from cluckwork.core.messages import Message, msg, sentences
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import daily_entries, entry_grades
from cluckwork.production import headcount, slips
from cluckwork.production.dates import check_day
from cluckwork.production.entries.counts import Counts, check_graded, check_possible
from cluckwork.production.entries.holding import RECENT_EGGS
from cluckwork.production.entries.stocking import good_eggs
from cluckwork.production.entries.storing import entry_row, line_rows
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger, posting
from cluckwork.production.stock.events import Event
from cluckwork.production.stock.withholding import under_withdrawal

_BATCH = 2000
_DAY = timedelta(days=1)
_DAYS_TAKEN = """
    SELECT entry_date FROM daily_entries
    WHERE farm_id = :farm AND flock_id = :flock AND status <> 'voided'
      AND entry_date BETWEEN :first AND :last
"""
_BIRD_CHANGES = f"SELECT day, change FROM ({headcount.CHANGES}) c WHERE flock_id = :flock"
_WITHHELD = f"""
    SELECT id FROM daily_entries e WHERE farm_id = :farm AND id = ANY(:ids)
      AND {under_withdrawal("e.flock_id", "e.entry_date")}
"""
_FLOCKS_OF = "SELECT DISTINCT flock_id FROM daily_entries WHERE farm_id = :farm AND id = ANY(:ids)"
_HAS_LOTS = "SELECT true FROM egg_lots WHERE farm_id = :farm AND entry_id = ANY(:ids) LIMIT 1"
_ERASE = """
    WITH erased AS (DELETE FROM daily_entries WHERE farm_id = :farm AND id = ANY(:ids) RETURNING *)
    SELECT flock_id, min(entry_date),
           sum(deaths - birds_adjusted) FILTER (WHERE status = 'submitted')
    FROM erased GROUP BY flock_id
"""


@dataclass(frozen=True, slots=True)
class PastEntry:
    """Unless it is `stocked`, an entry makes no lots. Given `birds`, its day opens with them."""

    flock_id: UUID
    day: date
    counts: Counts
    stocked: bool = True
    note: str | None = None
    water_litres: Decimal | None = None
    birds: int | None = None


async def problems(tx: Tx, entries: Sequence[PastEntry]) -> dict[int, Refusal]:
    """Why entries would be refused, by position. A day that is taken is `entry_exists`."""
    return await _problems(tx, entries, await _lock_flocks(tx, entries))


async def doubts(tx: Tx, entries: Sequence[PastEntry]) -> dict[int, Message]:
    """What a tool would hold in entries that are not stored yet, by position."""
    found = {}
    for id, own in _by_flock(entries).items():
        flock = await flocks.find(tx, id)
        earlier = await tx.all(RECENT_EGGS, flock=id, day=own[0][1].day)
        recent = deque((row[0] for row in reversed(earlier)), maxlen=slips.USUAL_DAYS)
        for position, entry, birds, _ in await _with_birds(tx, flock, own):
            eggs = entry.counts.total_eggs
            oddities = [
                slips.too_many_eggs(flock["name"], entry.day, eggs, birds),
                slips.too_few_eggs(flock["name"], entry.day, eggs, recent),
                slips.too_many_lost(flock["name"], entry.counts.deaths, birds),
            ]
            if any(oddities):
                found[position] = sentences(filter(None, oddities))
            recent.append(eggs)
    return found


async def add_history(tx: Tx, entries: Sequence[PastEntry]) -> list[UUID]:
    """Store and audit submitted entries, or raise the first problem. Returns their ids."""
    locked = await _lock_flocks(tx, entries)
    for refusal in (await _problems(tx, entries, locked)).values():
        raise refusal
    by_flock = _by_flock(entries)
    adjusted: dict[int, int] = {}
    for id, own in by_flock.items():
        adjusted |= {at: more for at, _, _, more in await _with_birds(tx, locked[id], own)}
    stored = [(clock.new_id(), entry, adjusted[at]) for at, entry in enumerate(entries)]
    events = []
    for start in range(0, len(stored), _BATCH):
        events += await _insert(tx, stored[start : start + _BATCH])
    for id, own in by_flock.items():
        change = sum(adjusted[at] - entry.counts.deaths for at, entry in own)
        await headcount.recount(tx, locked[id], own[0][1].day - _DAY, change)
    await posting.post(tx, events)
    return [id for id, _, _ in stored]


async def erase_history(tx: Tx, entry_ids: Sequence[UUID]) -> None:
    """Delete imported entries, as if the import had never run."""
    ids = list(entry_ids)
    owners = sorted(row[0] for row in await tx.all(_FLOCKS_OF, ids=ids))
    locked = {id: await flocks.lock(tx, id) for id in owners}
    if await tx.value(_HAS_LOTS, ids=ids):
        raise Conflict("in_use", msg("These entries put eggs in stock. Void them instead."))
    for id, first, change in await tx.all(_ERASE, ids=ids):
        await headcount.recount(tx, locked[id], first - _DAY, change or 0)


def _by_flock(entries: Sequence[PastEntry]) -> dict[UUID, list[tuple[int, PastEntry]]]:
    """Each flock's entries by date, with their positions."""
    groups = defaultdict(list)
    for position, entry in sorted(enumerate(entries), key=lambda each: each[1].day):
        groups[entry.flock_id].append((position, entry))
    return groups


async def _with_birds(
    tx: Tx, flock: Row, own: list[tuple[int, PastEntry]]
) -> list[tuple[int, PastEntry, int, int]]:
    """Each entry with the birds that its day opens with, and the adjustment that this needs."""
    changes = deque(sorted(map(tuple, await tx.all(_BIRD_CHANGES, flock=flock["id"]))))
    birds, found = flock["initial_count"], []
    for position, entry in own:
        while changes and changes[0][0] < entry.day:
            birds += changes.popleft()[1]
        opening = birds if entry.birds is None else entry.birds
        found.append((position, entry, opening, opening - birds))
        birds = opening - entry.counts.deaths
    return found


async def _lock_flocks(tx: Tx, entries: Sequence[PastEntry]) -> dict[UUID, Row]:
    return {id: await flocks.lock(tx, id) for id in sorted({entry.flock_id for entry in entries})}


async def _problems(
    tx: Tx, entries: Sequence[PastEntry], locked: dict[UUID, Row]
) -> dict[int, Refusal]:
    taken = set()
    for id, own in _by_flock(entries).items():
        rows = await tx.all(_DAYS_TAKEN, flock=id, first=own[0][1].day, last=own[-1][1].day)
        taken |= {(id, row["entry_date"]) for row in rows}
    found: dict[int, Refusal] = {}
    for position, entry in enumerate(entries):
        flock = locked[entry.flock_id]
        try:
            check_day(flocks.refuse_archived(flock), tx.not_in_future(entry.day, "date"))
            check_possible(entry.counts)
            check_graded(entry.counts)
            if (entry.flock_id, entry.day) in taken:
                said = msg(
                    '"{flock}" already has an entry for {day}.', flock=flock["name"], day=entry.day
                )
                raise Conflict("entry_exists", said)
        except Refusal as refusal:
            found[position] = refusal
        taken.add((entry.flock_id, entry.day))
    return found


async def _insert(tx: Tx, batch: list[tuple[UUID, PastEntry, int]]) -> list[Event]:
    rows, lines = [], []
    for id, entry, adjusted in batch:
        given = {"note": entry.note, "water_litres": entry.water_litres}
        row = entry_row(id, entry.flock_id, entry.day, "submitted", entry.counts) | given
        row |= {"stocked": entry.stocked, "birds_adjusted": adjusted}
        rows.append(row | {"graded_later": entry.stocked and entry.counts.ungraded() > 0})
        lines += line_rows(id, entry.counts)
        shown = {"flock_id": entry.flock_id, "date": entry.day, "status": "submitted"}
        shown |= {**entry.counts.numbers(), "grades": entry.counts.grades, **given}
        tx.audit("daily_entry", id, "created", after=shown)
    await tx.insert(daily_entries, rows)
    await tx.insert(entry_grades, lines)
    await tx.flush_audit()
    return await _open_lots(tx, {id: entry for id, entry, _ in batch if entry.stocked})


async def _open_lots(tx: Tx, entries: dict[UUID, PastEntry]) -> list[Event]:
    """Returns the events that fill them."""
    withheld = {row["id"] for row in await tx.all(_WITHHELD, ids=list(entries))} if entries else ()
    lots = {
        ledger.NewLot(
            grade_id=grade_id,
            source="laid",
            laid_on=entry.day,
            withheld=id in withheld,
            flock_id=entry.flock_id,
            entry_id=id,
        ): eggs
        for id, entry in entries.items()
        for grade_id, eggs in good_eggs(entry.counts).items()
    }
    await ledger.open_lots(tx, list(lots))
    return [
        Event(
            grade_id=lot.grade_id,
            kind="laid",
            day=lot.laid_on,
            late=lot.laid_on < tx.today,
            eggs=eggs,
            lot_id=lot.id,
            record_id=lot.entry_id,
        )
        for lot, eggs in lots.items()
    ]
