"""One grade's lots at a moment, oldest first, with no database in sight."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from heapq import merge
from uuid import UUID

_NO_FLOCK = UUID(int=2**128 - 1)  # Last, where Postgres sorts a null.


@dataclass(slots=True, kw_only=True)
class Lot:
    id: UUID
    laid_on: date
    flock_id: UUID | None = None
    best_before: date | None = None  # Only as given for a lot with no flock.
    withheld: bool = False
    switched: UUID | None = None  # When it was last withheld or released, as an id made then.
    eggs: int = 0


def best_before(
    laid_on: date, flock_id: UUID | None, given: date | None, shelf_life_days: int
) -> date | None:
    """The last day on which a lot may be sold. `BEST_BEFORE` says the same in SQL."""
    return laid_on + timedelta(shelf_life_days) if flock_id else given


BEST_BEFORE = """
    CASE WHEN l.flock_id IS NULL THEN l.best_before ELSE l.laid_on + CAST(:shelf_life AS int) END
"""


def near_days(shelf_life_days: int) -> int:
    """Eggs are near their date in the last quarter of the shelf life."""
    return shelf_life_days // 4


def _age(lot: Lot) -> tuple[date, UUID, UUID]:
    # By flock before id, so that it does not matter which house's entry was typed first.
    return lot.laid_on, lot.flock_id or _NO_FLOCK, lot.id


class Shelf:
    def __init__(self, lots: Iterable[Lot]) -> None:
        self.lots = {lot.id: lot for lot in lots}
        stocked = sorted((lot for lot in self.lots.values() if lot.eggs), key=_age)
        # Kept apart, so that a sale can skip any number of a flock's expired lots at once.
        self._laid = [lot for lot in stocked if lot.flock_id]
        self._others = [lot for lot in stocked if not lot.flock_id]

    def change(self, lot: Lot, eggs: int) -> None:
        stocked = self._laid if lot.flock_id else self._others
        if eggs and not lot.eggs:
            insort(stocked, lot, key=_age)
        lot.eggs += eggs
        if eggs and not lot.eggs:
            del stocked[bisect_left(stocked, _age(lot), key=_age)]

    def oldest(self) -> Iterator[Lot]:
        return merge(self._laid, self._others, key=_age)

    def fresh(self, day: date, shelf_life_days: int | None) -> Iterator[Lot]:
        """The lots that are not past their date on a day."""
        if shelf_life_days is None:
            return self.oldest()
        earliest = day - timedelta(shelf_life_days)
        start = bisect_left(self._laid, earliest, key=lambda lot: lot.laid_on)
        laid = (self._laid[at] for at in range(start, len(self._laid)))
        others = (lot for lot in self._others if (lot.best_before or day) >= day)
        return merge(laid, others, key=_age)
