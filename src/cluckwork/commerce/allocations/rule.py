"""The allocation rule: a pure function of one customer's dated records.

The days are played in order, so a day's result depends on nothing dated after it, nor on the order
in which the records were typed. Within a day:

1. Its orders open.
2. Money that names an order goes to it, and pushes out money that got there automatically.
3. Returned payments are taken back.
4. Refunds take credit, oldest first, and then money that paid the latest debts automatically.
5. What is left of all money goes, oldest first, to the debts that are due first.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from heapq import heappop, heappush
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Debt:
    """An order, or a refund, which is due on its own day."""

    id: UUID
    day: date
    due_date: date
    left: int
    is_refund: bool = False
    invoice_number: str | None = None
    automatic: Counter["Credit"] = field(default_factory=Counter)


@dataclass(slots=True, eq=False)
class Credit:
    """A payment, credit note, write-off or opening credit."""

    id: UUID
    day: date
    left: int
    order_id: UUID | None = None
    returned_on: date | None = None
    spent: Counter[tuple[Debt, bool]] = field(default_factory=Counter)  # By debt and `named`.


class Key(NamedTuple):
    """A returned payment ends up allocated to itself, on the day that it came back."""

    debt_id: UUID
    payment_id: UUID
    counts_from: date
    named: bool


@dataclass(slots=True)
class Outcome:
    allocations: Counter[Key] = field(default_factory=Counter)  # Negative where money left a debt.
    short_refunds: dict[UUID, int] = field(default_factory=dict)  # What their day could not cover.
    overpaid_orders: set[UUID] = field(default_factory=set)
    # Money had to be taken back from a debt, which is right only if all the days were played.
    reached_back: bool = False


def allocate(
    debts: Iterable[Debt],
    credits: Iterable[Credit],
    since: date = date.min,
    *,
    automatic: bool = True,
) -> Outcome:
    """Play the days from `since`. Each record's `left` comes in as it was before that day, and
    goes out as it is after the last. Without `automatic`, step 5 is left out."""
    play = _Play(automatic)
    orders = {debt.id: debt for debt in sorted(debts, key=_due_first)}
    days: defaultdict[date, _Day] = defaultdict(_Day)
    for debt in orders.values():
        days[debt.day].debts.append(debt)
    for credit in sorted(credits, key=_oldest_first):
        order = orders.get(credit.order_id) if credit.order_id else None
        arrives = max(credit.day, order.day) if order else credit.day
        if credit.returned_on is None or credit.returned_on >= arrives:
            days[arrives].credits.append((credit, order if arrives >= since else None))
        if credit.returned_on:
            days[credit.returned_on].returned.append(credit)
    for day in sorted(days):
        play.run(day, days[day], finished=day < since)
    return play.outcome


@dataclass(slots=True)
class _Day:
    debts: list[Debt] = field(default_factory=list)
    credits: list[tuple[Credit, Debt | None]] = field(default_factory=list)
    returned: list[Credit] = field(default_factory=list)


def _due_first(debt: Debt) -> tuple[date, date, bool, str, int]:
    # By number before id, so that confirming an old draft reopens no order that was just paid.
    return debt.due_date, debt.day, not debt.is_refund, debt.invoice_number or "", debt.id.int


def _paid_last(pair: tuple[Debt, Credit]) -> tuple[int, ...]:
    debt, credit = pair
    days = debt.due_date.toordinal(), debt.day.toordinal(), credit.day.toordinal()
    return tuple(-part for part in (*days, debt.id.int, credit.id.int))


def _oldest_first(credit: Credit) -> tuple[date, int]:
    return credit.day, credit.id.int


class _Queue(Generic[T]):
    """A heap that drops its first items once they are used up."""

    def __init__(self, rank: Callable[[T], Any], usable: Callable[[T], Any]) -> None:
        self._rank, self._usable = rank, usable
        self._heap: list[tuple[Any, T]] = []
        self._members: set[T] = set()

    def add(self, item: T) -> None:
        if item not in self._members and self._usable(item):
            self._members.add(item)
            heappush(self._heap, (self._rank(item), item))

    def first(self) -> T | None:
        while self._heap and not self._usable(self._heap[0][1]):
            self._members.remove(heappop(self._heap)[1])
        return self._heap[0][1] if self._heap else None


class _Play:
    def __init__(self, automatic: bool) -> None:
        self.automatic = automatic
        self.outcome = Outcome()
        self.today = date.min
        self.open: _Queue[Debt] = _Queue(_due_first, lambda debt: debt.left)
        self.free: _Queue[Credit] = _Queue(_oldest_first, lambda credit: credit.left)
        self.paid = _Queue(_paid_last, lambda pair: pair[0].automatic[pair[1]])
        # Only the order of entry tells these apart, so money is moved within each as within one.
        self.received: defaultdict[date, list[Credit]] = defaultdict(list)
        self.twins: defaultdict[tuple[date, date], list[Debt]] = defaultdict(list)

    def run(self, today: date, day: _Day, finished: bool) -> None:
        self.today = today
        for debt in day.debts:
            self.open.add(debt)
            if not debt.is_refund:
                self.twins[debt.due_date, debt.day].append(debt)
        for credit, order in day.credits:
            if order:
                self._pay_named(credit, order)
            self.free.add(credit)
            self.received[credit.day].append(credit)
        for credit in day.returned:
            self._take_back(credit)
        for debt in day.debts:
            if debt.is_refund and not finished:
                self._pay_out(debt)
        while self.automatic and (due := self.open.first()) and (money := self.free.first()):
            self._move(money, due, min(money.left, due.left))

    def _pay_named(self, credit: Credit, order: Debt) -> None:
        twins, pushed_out = self.twins[order.due_date, order.day], Counter[Credit]()
        if credit.left > order.left:
            self.outcome.overpaid_orders.add(order.id)
            for twin in twins if order.automatic else ():
                for other, amount in list(twin.automatic.items()):
                    pushed_out[other] += amount
                    self._move(other, twin, -amount)
        self._move(credit, order, min(credit.left, order.left), named=True)
        if pushed_out:
            self._pair(pushed_out, Counter({twin: twin.left for twin in twins}))

    def _take_back(self, returned: Credit) -> None:
        """The other money of its day moves up, so the debts that reopen are that day's last."""
        self.outcome.reached_back = True
        same_day = self.received[returned.day]
        automatic, named = Counter[Debt](), Counter[Debt]()
        for credit in same_day:
            for (debt, was_named), amount in list(credit.spent.items()):
                (named if was_named else automatic)[debt] += amount
                self._move(credit, debt, -amount, named=was_named)
        self.outcome.allocations[Key(returned.id, returned.id, self.today, False)] += returned.left
        returned.left = 0
        orders = {debt.id: debt for debt in named}
        for credit in same_day:
            if credit.order_id and (order := orders.get(credit.order_id)):
                amount = min(credit.left, named[order])
                named[order] -= amount
                self._move(credit, order, amount, named=True)
        self._pair(Counter({credit: credit.left for credit in same_day}), automatic)

    def _pay_out(self, refund: Debt) -> None:
        while refund.left and (credit := self.free.first()):
            self._move(credit, refund, min(credit.left, refund.left))
        self.outcome.reached_back |= refund.left > 0
        while refund.left and (last := self.paid.first()):
            order, credit = last
            amount = min(order.automatic[credit], refund.left)
            self._move(credit, order, -amount)
            self._move(credit, refund, amount)
        if refund.left:
            self.outcome.short_refunds[refund.id] = refund.left

    def _pair(self, credits: Counter[Credit], debts: Counter[Debt]) -> None:
        """Spread these amounts of money over these amounts of debt, each in its usual order."""
        waiting = sorted(debts, key=_due_first, reverse=True)
        for credit in sorted(credits, key=_oldest_first):
            while credits[credit] and waiting:
                debt = waiting[-1]
                amount = min(credits[credit], debts[debt])
                self._move(credit, debt, amount)
                credits[credit] -= amount
                debts[debt] -= amount
                if not debts[debt]:
                    waiting.pop()

    def _move(self, credit: Credit, debt: Debt, amount: int, named: bool = False) -> None:
        if not amount:
            return
        credit.left -= amount
        debt.left -= amount
        self.outcome.allocations[Key(debt.id, credit.id, self.today, named)] += amount
        _add(credit.spent, (debt, named), amount)
        if not (named or debt.is_refund):
            _add(debt.automatic, credit, amount)
            self.paid.add((debt, credit))
        if amount < 0:
            self.outcome.reached_back = True
            self.open.add(debt)
            self.free.add(credit)


def _add(amounts: Counter[T], key: T, amount: int) -> None:
    amounts[key] += amount
    if not amounts[key]:
        del amounts[key]
