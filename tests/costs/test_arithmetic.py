"""Drawing, spreading and settling, without a database."""

from datetime import date, timedelta
from decimal import Decimal
from uuid import uuid4

from hypothesis import given, settings
from hypothesis import strategies as st

from cluckwork.costs.settling import Bill, Paid, open_amounts
from cluckwork.costs.spreading import spread
from cluckwork.production.supplies.drawing import Lot, Use, draw


def day(number):
    return date(2026, 1, 1) + timedelta(number)


def lot(number, quantity, cost):
    left = {"left_quantity": Decimal(quantity), "left_minor": cost}
    return Lot(
        id=uuid4(), bought_on=day(number), quantity=Decimal(quantity), cost_minor=cost, **left
    )


def use(number, quantity):
    amounts = {"quantity": Decimal(quantity), "uncovered": Decimal(quantity)}
    return Use(id=uuid4(), use_date=day(number), flock_id=None, **amounts)


def bill(number, due, amount):
    return Bill(id=uuid4(), day=day(number), due_date=day(due), amount_minor=amount)


def test_the_last_of_a_lot_takes_the_rest_of_its_cost():
    draws = draw([lot(0, 3, 10000)], [use(1, 1), use(2, 1), use(3, 1)])
    assert [each.cost_minor for each in draws] == [3333, 3333, 3334]


def test_rounding_up_never_draws_more_than_a_lot_cost():
    draws = draw([lot(0, 4, 2)], [use(n, 1) for n in range(4)])
    assert [each.cost_minor for each in draws] == [1, 1, 0, 0]


def test_use_before_a_purchase_counts_on_the_day_of_the_purchase():
    draws = draw([lot(5, 10, 900), lot(0, 10, 500)], [use(2, 15)])
    assert [(each.counts_on, each.cost_minor) for each in draws] == [(day(2), 500), (day(5), 450)]


QUANTITIES = st.decimals("0.001", "50", places=3)
DAYS = st.integers(0, 3)


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(DAYS, QUANTITIES, st.integers(0, 999)), max_size=6),
    st.lists(st.tuples(DAYS, QUANTITIES), max_size=8),
)
def test_bought_is_used_or_on_hand_in_any_order_of_entry(bought, used):
    outcomes = []
    for step in (1, -1):
        lots = [lot(*each) for each in bought[::step]]
        draws = draw(lots, [use(*each) for each in used[::step]])
        spent = sum(each.cost_minor for each in draws)
        assert spent + sum(each.left_minor for each in lots) == sum(each[2] for each in bought)
        assert all(each.left_quantity or not each.left_minor for each in lots)
        outcomes.append([(each.counts_on, each.quantity, each.cost_minor) for each in draws])
    assert outcomes[0] == outcomes[1]


def test_a_spread_adds_up_and_crosses_years():
    assert spread(1001, date(2026, 11, 30), 3) == [
        (date(2026, 11, 30), 334),
        (date(2026, 12, 1), 334),
        (date(2027, 1, 1), 333),
    ]
    assert [part for _, part in spread(-5, day(0), 2)] == [-3, -2]


def test_a_later_bill_that_is_due_sooner_takes_no_earlier_payment():
    first, second = bill(0, 30, 1000), bill(10, 15, 400)
    left = open_amounts([first, second], [Paid(day=day(5), amount_minor=1000)])
    assert left == {first.id: 0, second.id: 400}


def test_money_pays_the_earliest_due_unless_it_names_a_bill():
    late, soon, future = bill(0, 30, 500), bill(1, 10, 500), bill(9, 9, 500)
    named = Paid(day=day(3), amount_minor=100, bill_id=late.id)
    left = open_amounts([late, soon], [Paid(day=day(2), amount_minor=300), named])
    assert left == {late.id: 400, soon.id: 200}
    assert open_amounts([future], [Paid(day=day(0), amount_minor=200)]) == {future.id: 300}
