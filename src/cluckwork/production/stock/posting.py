"""The one path by which stock changes.

Events are the facts. Which lots each one touches follows from the events before it, so a late or
amended event plays the grade again from its day, and what comes out differently is appended as
movements.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.production import stock_events
from cluckwork.production.stock import distant, ledger, standing
from cluckwork.production.stock.events import INTAKES, UNPLACED, Event
from cluckwork.production.stock.ledger import Movement, MovementKind, NewLot
from cluckwork.production.stock.replay import Outcome, Shortage, replay
from cluckwork.production.stock.shortages import refusal_for
from cluckwork.production.stock.standing import Standing

_AMEND = """
    UPDATE stock_events SET eggs = :eggs, counted = :counted WHERE farm_id = :farm AND id = :id
"""
# What a recount found goes too, or a lot that never existed would keep eggs.
_FORGET_COUNTS = """
    WITH own AS (
        SELECT * FROM stock_events WHERE farm_id = :farm AND id = ANY(ARRAY(
            SELECT event_id FROM stock_movements WHERE farm_id = :farm AND lot_id = :lot))
          AND lot_id = :lot)
    UPDATE stock_events SET counted = NULL, eggs = 0
    WHERE farm_id = :farm AND id = ANY(ARRAY(
            SELECT id FROM own WHERE counted IS NOT NULL OR kind IN ('found', 'recount')))
      AND NOT EXISTS (SELECT FROM own WHERE kind = ANY(:arrivals) AND eggs > 0)
"""


@dataclass(frozen=True, slots=True)
class Cause:
    """What to call the movements of the events posted, where their own kinds would mislead."""

    kind: MovementKind
    reason: str | None = None


async def stored(tx: Tx, column: str, id: UUID) -> list[Event]:
    """The events of a `record_id` or an `order_id`, earliest first. Its owner is locked."""
    rows = await tx.all(f"{standing.EVENTS} AND {column} = :id ORDER BY day, position", id=id)
    return [standing.event_of(row) for row in rows]


async def void(tx: Tx, events: Sequence[Event], cause: Cause) -> None:
    await post(tx, amended=[replace(each, eggs=0, counted=None) for each in events], cause=cause)


async def post(
    tx: Tx, added: Sequence[Event] = (), amended: Sequence[Event] = (), cause: Cause | None = None
) -> None:
    """Store events and move eggs to fit. Refused if any event, on any day, would lack its eggs."""
    by_grade: dict[UUID | None, list[Event]] = defaultdict(list)
    for event in (*added, *amended):
        by_grade[event.grade_id].append(event)
    await ledger.lock_grades(tx, by_grade)
    await _store(tx, added, amended)
    movements: list[Movement] = []
    shortages: list[Shortage] = []
    for grade_id, events in by_grade.items():
        start, outcome = await distant.void(tx, grade_id, events) or await _play(
            tx, grade_id, events
        )
        shortages += outcome.shortages
        await ledger.open_lots(tx, [_lot_for(event) for event in outcome.unexplained])
        movements += _differences(start, outcome, {event.id for event in events}, cause)
    if shortages:
        raise await refusal_for(tx, shortages, () if amended else added)
    await ledger.move(tx, movements)


async def _store(tx: Tx, added: Sequence[Event], amended: Sequence[Event]) -> None:
    for event in added:
        if event.position == UNPLACED:
            event.position = clock.new_id()
    columns = standing.EVENT_COLUMNS
    await tx.insert(stock_events, [{name: getattr(e, name) for name in columns} for e in added])
    await tx.execute_many(
        _AMEND, [{"id": e.id, "eggs": e.eggs, "counted": e.counted} for e in amended]
    )
    emptied = {event.lot_id for event in amended if event.kind in INTAKES and not event.eggs}
    arrivals = list(INTAKES - {"found"})
    await tx.execute_many(_FORGET_COUNTS, [{"lot": id, "arrivals": arrivals} for id in emptied])


async def _play(tx: Tx, grade_id: UUID | None, events: list[Event]) -> tuple[Standing, Outcome]:
    first, *others = events
    start = None
    if first.kind == "sale" and first.eggs and not first.late and not others:
        start = await standing.for_latest_sale(tx, first)
    start = start or await standing.since(tx, grade_id, min(event.day for event in events))
    return start, replay(start.lots, start.events, start.booked, start.with_orders)


def _lot_for(event: Event) -> NewLot:
    source: ledger.Source = "return" if event.kind == "return" else "recount"
    return NewLot(id=event.id, grade_id=event.grade_id, source=source, laid_on=event.day)


def _differences(
    start: Standing, outcome: Outcome, posted: set[UUID], cause: Cause | None
) -> Iterator[Movement]:
    withheld = {lot.id for lot in start.lots if lot.withheld}
    for event in start.events:
        before, after = start.booked.get(event.id, {}), outcome.changes[event.id]
        if event.lot_id and not before:
            after = after or {event.lot_id: 0}  # A count that agrees still shows in its lot.
        for lot_id in before | after:
            change = after.get(lot_id, 0) - before.get(lot_id, 0)
            if change or lot_id not in before:
                kind: MovementKind = event.kind
                reason = event.reason
                if cause and event.id in posted:
                    kind, reason = cause.kind, cause.reason
                if event.kind == "sale" and change > 0:
                    kind = "sale_moved" if event.eggs else "sale_voided"
                yield Movement(
                    event=event,
                    lot_id=lot_id,
                    withheld=lot_id in withheld,
                    kind=kind,
                    change=change,
                    reason=reason,
                )
