"""Which lots each use draws on, and at what cost. It depends on no order of entry."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from uuid import UUID


@dataclass(slots=True, kw_only=True)
class Lot:
    id: UUID
    bought_on: date
    quantity: Decimal
    cost_minor: int
    left_quantity: Decimal
    left_minor: int

    @property
    def unit_cost(self) -> Fraction:
        return self.cost_minor / Fraction(self.quantity)

    def take(self, quantity: Decimal) -> int:
        """The cost of that much, rounded half up. The last of the lot takes the rest."""
        self.left_quantity -= quantity
        share = int(self.unit_cost * Fraction(quantity) + Fraction(1, 2))
        cost_minor = min(share, self.left_minor) if self.left_quantity else self.left_minor
        self.left_minor -= cost_minor
        return cost_minor


@dataclass(slots=True, kw_only=True)
class Use:
    id: UUID
    use_date: date
    flock_id: UUID | None
    quantity: Decimal
    uncovered: Decimal


@dataclass(frozen=True, slots=True)
class Draw:
    use: Use
    lot: Lot
    quantity: Decimal
    cost_minor: int

    @property
    def counts_on(self) -> date:
        """No cost precedes its purchase, so a purchase never changes an earlier day's profit."""
        return max(self.use.use_date, self.lot.bought_on)


def draw(lots: Iterable[Lot], uses: Iterable[Use]) -> list[Draw]:
    """Cover the oldest uses from the oldest lots, updating both.

    Records of one day are ordered by what they say. Ids only order those that say the same.
    """
    store = deque(
        sorted(lots, key=lambda lot: (lot.bought_on, lot.unit_cost, lot.quantity, lot.id))
    )
    draws = []
    for use in sorted(uses, key=lambda u: (u.use_date, str(u.flock_id), u.quantity, u.id)):
        while use.uncovered and store:
            lot = store[0]
            quantity = min(use.uncovered, lot.left_quantity)
            use.uncovered -= quantity
            draws.append(Draw(use, lot, quantity, lot.take(quantity)))
            if not lot.left_quantity:
                store.popleft()
    return draws
