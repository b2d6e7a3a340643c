from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluckwork.commerce.amounts import Amounts, Charge, Rate, apportion, calculate, half_up, tax_on

TEN, TWENTY = Rate(None, Decimal(10)), Rate(None, Decimal(20))
RATES = [None, *(Rate(None, Decimal(each)) for each in ("0", "5.5", "8.875", "20", "100"))]

charges = st.builds(
    Charge,
    quantity=st.decimals("0.001", "100000", places=3),
    unit_price_minor=st.integers(0, 10**9),
    rate=st.sampled_from(RATES),
)


def rounded(value):
    return int(value.quantize(Decimal(1), ROUND_HALF_UP))


def test_tax_is_worked_out_on_the_sum_of_a_rates_lines():
    totals = calculate([Charge(1, 105, TEN)] * 3)
    assert (totals.net_minor, totals.tax_minor, totals.total_minor) == (315, 32, 347)
    assert [line.tax_minor for line in totals.lines] == [11, 11, 10]


def test_included_tax_comes_out_of_the_sum_and_leaves_the_total_alone():
    totals = calculate([Charge(1, 1000, TWENTY), Charge(2, 250)], tax_included=True)
    assert (totals.total_minor, totals.by_rate) == (1500, {TWENTY: Amounts(833, 167)})


def test_a_lines_amount_rounds_half_up():
    lines = [Charge(Decimal("0.5"), 5), Charge(Decimal("0.499"), 5), Charge(360, Decimal("31.67"))]
    assert [line.net_minor for line in calculate(lines).lines] == [3, 2, 11401]
    assert (half_up(Fraction(5, 2)), half_up(Fraction(-5, 2))) == (3, -3)


def test_stated_amounts_are_kept():
    totals = calculate([Charge(10, 1000, TEN, Amounts(9000, 901)), Charge(1, 100, TEN)])
    assert totals.lines == [Amounts(9000, 901), Amounts(100, 10)]
    assert totals.by_rate == {TEN: Amounts(9100, 911)}


@given(st.lists(charges, min_size=1, max_size=8), st.booleans())
def test_the_totals_agree_with_decimal_arithmetic(lines, included):
    totals = calculate(lines, included)
    with localcontext(prec=60):
        priced = [rounded(line.quantity * line.unit_price_minor) for line in lines]
        taxes = {}
        for rate in {line.rate for line in lines if line.rate}:
            base = sum(p for p, line in zip(priced, lines, strict=True) if line.rate == rate)
            taxes[rate] = rounded(base * rate.percent / (100 + rate.percent * included))
    assert {rate: sums.tax_minor for rate, sums in totals.by_rate.items()} == taxes
    assert totals.total_minor == sum(priced) + (0 if included else sum(taxes.values()))
    assert [line.total_minor if included else line.net_minor for line in totals.lines] == priced
    assert all(line.net_minor >= 0 and line.tax_minor >= 0 for line in totals.lines)


@given(st.integers(0, 10**12), st.lists(st.integers(0, 10**9), min_size=1).filter(any))
def test_apportioning_loses_nothing_and_is_never_a_whole_unit_out(total, weights):
    shares = apportion(total, weights)
    assert sum(shares) == total
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share - Fraction(total * weight, sum(weights))) < 1


def test_an_amount_is_not_split_among_nothing():
    assert apportion(0, [0, 0]) == [0, 0]
    with pytest.raises(ValueError, match="add up to nothing"):
        apportion(1, [0, 0])


def test_tax_is_added_unless_it_is_said_to_be_included():
    assert (tax_on(1200, Decimal(20)), tax_on(1200, Decimal(20), included=True)) == (240, 200)
