"""The dated-stock rule: which lots each event changes, given only the events before it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from cluckwork.production.stock.events import INTAKES, Event, in_order
from cluckwork.production.stock.shelf import Lot, Shelf

Changes = dict[UUID, int]  # Eggs into each lot, or out of it when negative.


@dataclass(frozen=True, slots=True)
class Shortage:
    event: Event
    missing: int


@dataclass(slots=True)
class Outcome:
    changes: dict[UUID, Changes] = field(default_factory=dict)  # By event.
    shortages: list[Shortage] = field(default_factory=list)
    # Eggs that no known lot accounts for go into a lot with their event's id, and no flock.
    unexplained: list[Event] = field(default_factory=list)


def replay(
    lots: Iterable[Lot],
    events: Sequence[Event],
    booked: Mapping[UUID, Changes],
    with_orders: Mapping[UUID, Changes],
) -> Outcome:
    """Play events on the lots as they stood before the first.

    `booked` has what each event changed until now, and `with_orders` the eggs of each lot that
    earlier sales had left with an order.
    """
    shelf, outcome = Shelf(lots), Outcome()
    returning = {event.order_id for event in events if event.kind == "return"}
    out = defaultdict(Counter[UUID], {id: Counter(eggs) for id, eggs in with_orders.items()})
    for event in in_order(events):
        wanted = _wanted(shelf, event)
        if wanted < 0:
            changes = _take(shelf, event, -wanted, booked.get(event.id, {}))
            if missing := sum(changes.values()) - wanted:
                outcome.shortages.append(Shortage(event, missing))
        elif event.lot_id:
            changes = {event.lot_id: wanted} if wanted else {}
        else:
            changes = _give_back(shelf, wanted, out[event.order_id] if event.order_id else {})
            if rest := wanted - sum(changes.values()):
                changes[event.id] = rest
                if event.id not in shelf.lots:
                    shelf.lots[event.id] = Lot(id=event.id, laid_on=event.day)
                    outcome.unexplained.append(event)
        for id, eggs in changes.items():
            shelf.change(shelf.lots[id], eggs)
        if event.order_id and event.order_id in returning:
            out[event.order_id].subtract(changes)
        outcome.changes[event.id] = changes
    return outcome


def _wanted(shelf: Shelf, event: Event) -> int:
    if event.counted is not None:
        counted = [shelf.lots[event.lot_id]] if event.lot_id else shelf.oldest()
        return event.counted - sum(lot.eggs for lot in counted)
    return event.eggs if event.kind in INTAKES or event.kind == "return" else -event.eggs


def _take(shelf: Shelf, event: Event, eggs: int, booked: Changes) -> Changes:
    changes: Changes = {}
    for lot, most in _sources(shelf, event, booked):
        if taken := min(eggs, most, lot.eggs + changes.get(lot.id, 0)):
            changes[lot.id] = changes.get(lot.id, 0) - taken
            eggs -= taken
        if not eggs:
            break
    return changes


def _sources(shelf: Shelf, event: Event, booked: Changes) -> Iterator[tuple[Lot, int]]:
    """The lots that an event takes from, in turn, each with the most that it may take there."""
    named = shelf.lots[event.lot_id] if event.lot_id else None
    if named and (event.is_count or event.kind == "grading"):
        yield named, named.eggs
        return
    # What it took before the lot was withheld is gone, and a recall must go on finding it.
    for id, change in sorted(booked.items()):
        lot = shelf.lots[id]
        if change < 0 and (_switched_since(lot, event) or (lot.withheld and event.kind == "sale")):
            yield lot, -change
    for lot in _choices(shelf, event, named):
        yield lot, lot.eggs


def _choices(shelf: Shelf, event: Event, named: Lot | None) -> Iterator[Lot]:
    selling = event.kind == "sale"
    if named and not (selling and named.withheld):
        yield named
    if named and named.withheld and not selling:
        yield from (lot for lot in shelf.oldest() if lot.withheld)
        return
    fresh = (event.day, event.shelf_life_days)
    # A lot that was withheld when the event was entered is not where its eggs came from.
    for lot in shelf.fresh(*fresh):
        if not lot.withheld and not _switched_since(lot, event):
            yield lot
    last_resort = shelf.fresh(*fresh) if selling else shelf.oldest()
    yield from (lot for lot in last_resort if not lot.withheld)
    if event.is_count:  # Last, so that a short count never puts withheld eggs on sale.
        yield from shelf.oldest()


def _switched_since(lot: Lot, event: Event) -> bool:
    return lot.switched is not None and event.position < lot.switched


def _give_back(shelf: Shelf, eggs: int, with_order: Mapping[UUID, int]) -> Changes:
    """Withheld lots first and then the oldest, which is the safe guess at what came back."""
    lots = [shelf.lots[id] for id, held in with_order.items() if held > 0]
    changes: Changes = {}
    for lot in sorted(lots, key=lambda lot: (not lot.withheld, lot.laid_on, lot.id)):
        if back := min(eggs, with_order[lot.id]):
            changes[lot.id] = back
            eggs -= back
    return changes
