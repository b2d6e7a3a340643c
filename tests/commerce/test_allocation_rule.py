"""The allocation rule by itself, on many more books than a database could be given."""

import random
from collections import Counter
from datetime import date, timedelta
from uuid import UUID

import pytest

from cluckwork.commerce.allocations.rule import Credit, Debt, allocate

START, DAYS = date(2026, 1, 1), 5


def day(number):
    return START + timedelta(number)


def random_book(luck):
    """Few days and amounts, so that twins and exact payments keep coming up."""
    orders = [
        (luck.randrange(DAYS), luck.choice([0, 0, 3]), luck.choice([1, 2, 3, 5]))
        for _ in range(luck.randint(1, 6))
    ]
    money = [
        (
            luck.randrange(DAYS),
            luck.choice([1, 2, 3, 5]),
            luck.choice([None, luck.randrange(len(orders))]),
            luck.choice([None, None, None, 0, 1, 2]),
        )
        for _ in range(luck.randint(1, 6))
    ]
    refunds = [(luck.randrange(DAYS), luck.choice([1, 2])) for _ in range(luck.randint(0, 2))]
    return orders, money, refunds


def agings(book, luck, through=99):
    """What is owed by due date, and the credit, after each day, for one order of entry."""
    orders, money, refunds = book
    ids = iter(UUID(int=n) for n in luck.sample(range(100), 100))
    debts = [Debt(next(ids), day(on), day(on + wait), total) for on, wait, total in orders]
    credits = [
        Credit(
            next(ids),
            day(on),
            amount,
            None if order is None else debts[order].id,
            None if back is None or on + back > through else day(on + back),
        )
        for on, amount, order, back in money
        if on <= through
    ]
    debts += [Debt(next(ids), day(on), day(on), n, True) for on, n in refunds if on <= through]
    totals = {each.id: each.left for each in [*debts, *credits]}
    allocations = allocate(debts, credits).allocations
    for today in map(day, range(DAYS + 3)):
        left = dict(totals)
        for key, amount in allocations.items():
            for id in {key.debt_id, key.payment_id}:
                left[id] -= amount * (key.counts_from <= today)
        assert all(0 <= left[id] <= totals[id] for id in totals)
        owed = Counter()
        for debt in debts:
            owed[debt.due_date] += left[debt.id] * (debt.day <= today)
        yield +owed, sum(left[each.id] for each in credits if each.day <= today)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_entry_changes_no_days_aging(seed):
    luck = random.Random(seed)
    for _ in range(500):
        book = random_book(luck)
        assert list(agings(book, luck)) == list(agings(book, luck)), book


def test_later_money_changes_no_earlier_days_aging():
    luck = random.Random(0)
    for _ in range(500):
        book = random_book(luck)
        assert list(agings(book, luck))[:3] == list(agings(book, luck, through=2))[:3], book


def test_named_money_pushes_automatic_money_on_from_its_own_day():
    old, new = Debt(UUID(int=1), day(0), day(0), 100), Debt(UUID(int=2), day(1), day(1), 100)
    unnamed, named = Credit(UUID(int=3), day(2), 100), Credit(UUID(int=4), day(5), 100, old.id)
    assert allocate([old, new], [unnamed, named]).allocations == {
        (old.id, unnamed.id, day(2), False): 100,
        (old.id, named.id, day(5), True): 100,
        (old.id, unnamed.id, day(5), False): -100,
        (new.id, unnamed.id, day(5), False): 100,
    }


def test_the_oldest_money_is_spent_first():
    older, newer = Credit(UUID(int=1), day(0), 60), Credit(UUID(int=2), day(1), 60)
    allocate([Debt(UUID(int=3), day(2), day(2), 100)], [newer, older])
    assert (older.left, newer.left) == (0, 20)
