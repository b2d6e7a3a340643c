"""Where the allocation rule puts money, one clause at a time."""

from datetime import date, timedelta
from itertools import count
from uuid import UUID

from cluckwork.commerce.allocations.rule import Credit, Debt, allocate

IDS = (UUID(int=number) for number in count(1))


def day(number):
    return date(2026, 1, 1) + timedelta(number)


def order(on, total, **fields):
    return Debt(next(IDS), day(on), day(on), total, **fields)


def refund(on, total):
    return order(on, total, is_refund=True)


def money(on, amount, names=None, returned=None):
    back = None if returned is None else day(returned)
    return Credit(next(IDS), day(on), amount, names and names.id, back)


def left(*records):
    return [each.left for each in records]


def test_money_ahead_of_its_order_waits_for_it():
    old, new = order(0, 5), order(3, 5)
    ahead = money(1, 5, names=new)
    assert allocate([old, new], [ahead]).allocations == {(new.id, ahead.id, day(3), True): 5}


def test_a_payment_that_comes_back_on_its_own_day_pays_nothing():
    debt, bounced = order(0, 5), money(1, 5, returned=1)
    outcome = allocate([debt], [bounced])
    assert outcome.allocations == {(bounced.id, bounced.id, day(1), False): 5}
    assert left(debt, bounced) == [5, 0]


def test_days_before_the_start_are_not_played_again():
    old, named, paid_out = order(0, 5), order(1, 5), refund(1, 2)
    rest = money(1, 3, names=named)
    allocate([old, named, paid_out], [rest], since=day(2))
    assert left(old, named, paid_out) == [2, 5, 2]


def test_the_starting_day_is_played():
    old, named, paid_out = order(0, 5), order(1, 5), refund(1, 2)
    allocate([old, named, paid_out], [money(1, 3, names=named), money(1, 2)], since=day(1))
    assert left(old, named, paid_out) == [5, 2, 0]


def test_debts_of_one_day_are_paid_refund_first_and_then_by_number():
    second, first = order(0, 5, invoice_number="INV-2"), order(0, 5, invoice_number="INV-1")
    unnumbered, paid_out = order(0, 5), refund(0, 5)
    outcome = allocate([second, first, unnumbered, paid_out], [money(n, 5) for n in (1, 2, 3, 4)])
    paid = [key.debt_id for key in outcome.allocations]
    assert paid == [paid_out.id, unnumbered.id, first.id, second.id]
    assert outcome.short_refunds == {paid_out.id: 5}


def test_a_refund_takes_back_the_money_that_paid_the_latest_debt():
    old, new, paid_out = order(0, 5), order(1, 5), refund(3, 2)
    outcome = allocate([old, new, paid_out], [money(2, 10)])
    assert (left(old, new, paid_out), outcome.reached_back) == ([0, 2, 0], True)


def test_only_a_refund_that_credit_does_not_cover_reaches_back():
    assert not allocate([refund(1, 5)], [money(0, 5)]).reached_back
    assert allocate([refund(1, 5)], [money(0, 4)]).reached_back
    assert allocate([refund(2, 5)], [money(0, 1, returned=1), money(2, 5)]).reached_back


def test_only_named_money_that_does_not_fit_overpays_its_order():
    exact, over = order(0, 5), order(0, 5)
    outcome = allocate([exact, over], [money(1, 5, names=exact), money(1, 6, names=over)])
    assert outcome.overpaid_orders == {over.id}


def test_pushing_money_off_an_order_reaches_back():
    debt = order(0, 5)
    assert allocate([debt], [money(1, 5), money(2, 5, names=debt)]).reached_back


def test_the_days_other_money_moves_up_when_a_payment_comes_back():
    first, second, named = order(0, 5), order(1, 5), order(2, 5)
    bounced, other, kept = money(3, 5, returned=5), money(3, 5), money(3, 5, names=named)
    outcome = allocate([first, second, named], [bounced, other, kept], automatic=True)
    assert left(first, second, named) == [0, 5, 0]
    assert {key: n for key, n in outcome.allocations.items() if n and key[2] == day(5)} == {
        (first.id, bounced.id, day(5), False): -5,
        (bounced.id, bounced.id, day(5), False): 5,
        (second.id, other.id, day(5), False): -5,
        (first.id, other.id, day(5), False): 5,
    }


def test_money_that_moves_up_keeps_to_the_debts_that_its_day_had_paid():
    reopened, first, second = order(0, 5), order(1, 5), order(2, 5)
    earlier, bounced, other = money(2, 5, returned=5), money(3, 5, returned=5), money(3, 5)
    allocate([reopened, first, second], [earlier, bounced, other])
    assert left(reopened, first, second) == [5, 0, 5]
