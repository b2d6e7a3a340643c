"""Which of a supplier's bills their payments settle. It depends on no order of entry."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from uuid import UUID


@dataclass(frozen=True, slots=True, order=True, kw_only=True)
class Bill:
    """Bills sort in the order in which they are paid."""

    due_date: date
    day: date
    id: UUID
    amount_minor: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Paid:
    """A payment, or a supplier's credit."""

    day: date
    amount_minor: int
    bill_id: UUID | None = None


def open_amounts(bills: Iterable[Bill], payments: Iterable[Paid]) -> dict[UUID, int]:
    """What is left of each bill.

    Money that names a bill stays with it. Other money pays the bills that existed on its date,
    earliest due first, and what is over waits for the next bill.
    """
    left: dict[UUID, int] = {}
    billed: dict[date, list[Bill]] = defaultdict(list)
    for bill in bills:
        left[bill.id] = bill.amount_minor
        billed[bill.day].append(bill)
    unnamed: Counter[date] = Counter()
    for paid in sorted(payments, key=lambda each: each.day):
        named = 0
        if paid.bill_id in left:
            named = min(paid.amount_minor, left[paid.bill_id])
            left[paid.bill_id] -= named
        unnamed[paid.day] += paid.amount_minor - named
    credit = 0
    waiting: list[Bill] = []
    for day in sorted(billed.keys() | unnamed.keys()):
        credit += unnamed[day]
        for bill in billed[day]:
            heapq.heappush(waiting, bill)
        while credit and waiting:
            id = waiting[0].id
            taken = min(credit, left[id])
            credit, left[id] = credit - taken, left[id] - taken
            if not left[id]:
                heapq.heappop(waiting)
    return left
