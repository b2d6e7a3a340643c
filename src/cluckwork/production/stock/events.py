"""The dated facts from which stock follows, and the order in which they happened."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Literal
from uuid import UUID

from cluckwork.core import clock

# `found` is a surplus of a fixed size, which only an upgraded book has.
Intake = Literal["laid", "graded", "opening", "purchase", "found"]
Loss = Literal["breakage", "own_use", "disposal"]
EventKind = Literal[Intake, Loss, "sale", "return", "grading", "recount"]

INTAKES = frozenset({"laid", "graded", "opening", "purchase", "found"})
UNPLACED = UUID(int=0)


@dataclass(slots=True, kw_only=True)
class Event:
    """Something that happened to one grade's eggs. With no `eggs` and no count, it is void."""

    id: UUID = field(default_factory=clock.new_id)
    grade_id: UUID | None  # None for ungraded eggs.
    kind: EventKind
    day: date
    late: bool  # Entered after its day, so its time of day is unknown.
    position: UUID = UNPLACED  # Sorts by the time of entry. Posting fills it in, under the lock.
    eggs: int = 0
    counted: int | None = None  # What was there afterwards, whatever the book had before.
    lot_id: UUID | None = None  # With none, the rule picks the lots.
    order_id: UUID | None = None
    record_id: UUID | None = None  # The entry, stock change, credit note or purchase behind it.
    shelf_life_days: int | None = None  # As when it was entered. None takes eggs of any age.
    reason: str | None = None

    @property
    def is_count(self) -> bool:
        return self.counted is not None


def in_order(events: Iterable[Event]) -> list[Event]:
    """By day, and within a day by the clock for what was entered on it.

    Of what was entered later, eggs arrive or come back as the day begins, and a count is of its
    end. The rest comes before the day's first count, which therefore already allows for it.
    """
    ordered: list[Event] = []
    by_entry = sorted(events, key=lambda event: (event.day, event.position, event.id))
    for _, group in groupby(by_entry, key=lambda event: event.day):
        day = list(group)
        timed, late = [e for e in day if not e.late], [e for e in day if e.late]
        first_count = next((at for at, e in enumerate(timed) if e.is_count), len(timed))
        sold = {e.order_id for e in day if e.kind == "sale"}
        arriving = {
            e.id
            for e in late
            if e.kind in INTAKES or (e.kind == "return" and e.order_id not in sold)
        }
        ordered += [e for e in late if e.id in arriving]
        ordered += timed[:first_count]
        ordered += [e for e in late if e.id not in arriving and not e.is_count]
        ordered += timed[first_count:]
        ordered += [e for e in late if e.is_count]
    return ordered
