"""Voiding a sale or a loss that thousands of events have followed, without playing them again.

Eggs that come back can leave nothing short. So they go to the lots that they left, the next count
of each lot takes them out again, and every other draw stays where it is.
"""

from collections.abc import Sequence
from uuid import UUID

from cluckwork.core.inputs import LATEST
from cluckwork.core.transaction import Tx
from cluckwork.production.stock import standing
from cluckwork.production.stock.events import Event, in_order
from cluckwork.production.stock.replay import Outcome
from cluckwork.production.stock.standing import Standing

MAX_REPLAYED = 5000

_TAKINGS = ("sale", "breakage", "own_use", "disposal")


async def void(
    tx: Tx, grade_id: UUID | None, events: Sequence[Event]
) -> tuple[Standing, Outcome] | None:
    """None unless the events are such voids."""
    day = min(event.day for event in events)
    if day == tx.today or any(e.kind not in _TAKINGS or e.eggs or e.is_count for e in events):
        return None
    later = standing.EVENTS + standing.of_grade(grade_id) + standing.FROM_DAY
    asked = {"grade": grade_id, "day": day, "latest": LATEST}
    if not await tx.first(f"{later} OFFSET {MAX_REPLAYED} LIMIT 1", **asked):
        return None
    rows = await tx.all(f"{later} AND counted IS NOT NULL", **asked)
    start = await standing.of_events(tx, [*events, *map(standing.event_of, rows)])
    if any(change > 0 for event in events for change in start.booked.get(event.id, {}).values()):
        return None  # A dump that had come to add eggs.
    outcome = Outcome()
    back: dict[UUID, int] = {}
    for event in in_order(start.events):
        changes = dict(start.booked.get(event.id, {}))
        if event.is_count:
            for id in [id for id in back if event.lot_id in (None, id)]:
                changes[id] = changes.get(id, 0) - back.pop(id)
        else:
            back |= {id: back.get(id, 0) - change for id, change in changes.items()}
            changes = {}
        outcome.changes[event.id] = changes
    return start, outcome
