"""Making an entry's lots agree with its counts: one for each grade, and one for ungraded eggs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.production.entries.counts import Counts
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.stock import ledger, posting
from cluckwork.production.stock.events import Event, Intake

Eggs = Counter[UUID | None]

_LOTS = "SELECT grade_id, id FROM egg_lots WHERE farm_id = :farm AND entry_id = :entry"


def good_eggs(counts: Counts) -> Eggs:
    """By grade, and under None those that have none yet."""
    eggs: Eggs = Counter({None: counts.ungraded()})
    eggs.update(counts.by_grade())
    return +eggs


async def collect(tx: Tx, entry: DailyEntry, eggs: Eggs) -> None:
    """Each collection is an event of its own, so one made after a count adds to that count."""
    await posting.post(tx, await arrivals(tx, entry, "laid", entry.date, eggs))


async def arrivals(tx: Tx, entry: DailyEntry, kind: Intake, day: date, eggs: Eggs) -> list[Event]:
    lots = await lots_of(tx, entry, eggs)
    return [
        Event(
            grade_id=grade_id,
            kind=kind,
            day=day,
            late=day < tx.today,
            eggs=count,
            lot_id=lots[grade_id],
            record_id=entry.id,
        )
        for grade_id, count in eggs.items()
    ]


async def lots_of(
    tx: Tx, entry: DailyEntry, grade_ids: Iterable[UUID | None]
) -> dict[UUID | None, UUID]:
    """The entry's lots by grade, with a new one for each of these that it lacks."""
    lots = {row["grade_id"]: row["id"] for row in await tx.all(_LOTS, entry=entry.id)}
    new = [
        ledger.NewLot(
            grade_id=grade_id,
            source="laid",
            laid_on=entry.date,
            withheld=entry.withheld,
            flock_id=entry.flock_id,
            entry_id=entry.id,
        )
        for grade_id in grade_ids
        if grade_id not in lots
    ]
    await ledger.open_lots(tx, new)
    return lots | {lot.grade_id: lot.id for lot in new}


async def erase(tx: Tx, entry: DailyEntry) -> None:
    events = await posting.stored(tx, "record_id", entry.id)
    await posting.void(tx, events, posting.Cause("entry_voided", entry.reason))


async def correct(tx: Tx, entry: DailyEntry, old: Eggs) -> None:
    """Amend the entry's events where they stand in time, so that later counts still hold."""
    stored = await posting.stored(tx, "record_id", entry.id)
    events = [replace(event) for event in stored]
    intakes = [event for event in events if event.kind != "grading"]
    gradings = [event for event in events if event.kind == "grading"]
    difference = good_eggs(entry.counts())
    difference.subtract(old)
    ungraded = difference.pop(None, 0)
    added: list[Event] = []

    async def amend(grade_id: UUID | None, change: int, like: Sequence[Event]) -> None:
        if own := [event for event in intakes if event.grade_id == grade_id]:
            _spread(own, change)
        elif change:
            (new,) = await arrivals(tx, entry, "laid", entry.date, Counter({grade_id: change}))
            added.append(_beside(like[0], new) if like else replace(new, late=True))

    graded_before = _graded(events)
    for grade_id, change in difference.items():
        await amend(grade_id, change, intakes[-1:])
    # What a grading put into grades, it took from the ungraded eggs.
    taken = _spread(gradings, _graded(events + added) - graded_before)
    await amend(None, ungraded + taken, intakes[:1])
    amended = [event for event, was in zip(events, stored, strict=True) if event != was]
    await posting.post(tx, added, amended, posting.Cause("correction", entry.reason))


def _beside(other: Event, new: Event) -> Event:
    return replace(
        other, id=clock.new_id(), grade_id=new.grade_id, lot_id=new.lot_id, eggs=new.eggs
    )


def _graded(events: Sequence[Event]) -> int:
    return sum(event.eggs for event in events if event.kind == "graded")


def _spread(events: Sequence[Event], change: int) -> int:
    """Change the latest event, and earlier ones if it has too few. Returns what was changed."""
    left = change
    for event in reversed(events):
        step = max(left, -event.eggs)
        event.eggs += step
        left -= step
    return change - left
