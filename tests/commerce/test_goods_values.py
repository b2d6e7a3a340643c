"""What returned goods are worth, one order line at a time and with no database."""

from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

from cluckwork.commerce.amounts import Rate
from cluckwork.commerce.payments.returned_goods import Return

ORDER, GRADE, VAT = UUID(int=1), UUID(int=2), Rate(UUID(int=3), Decimal(20))
TRAY = {
    **{"order_id": ORDER, "position": 0, "grade_id": GRADE, "bought": Decimal(30)},
    **{"net_minor": 1000, "tax_minor": 200, "tax_included": False},
    **{"tax_rate_id": VAT.id, "tax_percent": VAT.percent, "returned": 0, "returned_minor": 0},
}


def returning(*quantities, price=None, restock=False, **line):
    note = Return(None, None, ORDER, None, restock, [])
    for quantity in quantities:
        note.take(TRAY | line, Decimal(quantity), price)
    return note


def values(note):
    return [(each.quantity, each.amount_minor, each.tax_minor) for each in note.goods]


def test_pieces_add_up_to_what_was_charged_and_no_more_comes_back():
    assert values(returning(7, 1, 40, 1)) == [(7, 281, 47), (1, 39, 6), (22, 880, 147)]
    assert values(returning(30, returned=7, returned_minor=281)) == [(23, 919, 153)]
    assert returning().take(TRAY | {"returned": 30}, Decimal(1), None) == 0


def test_included_tax_is_inside_the_rounded_share():
    assert values(returning(7, 23, tax_included=True)) == [(7, 280, 47), (23, 920, 153)]


def test_an_egg_that_earlier_rounding_paid_for_is_worth_nothing():
    assert values(returning(1, 1, net_minor=1, tax_minor=0)) == [(1, 1, 0), (1, 0, 0)]


def test_a_price_of_its_own_is_taxed_as_the_order_was():
    (goods,) = returning(15, price=Fraction(500, 30), restock=True).goods
    assert asdict(goods) == {
        **{"order_id": ORDER, "order_position": 0, "grade_id": GRADE, "quantity": 15},
        **{"rate": asdict(VAT), "charged_minor": 600, "amount_minor": 300, "tax_minor": 50},
        "restocked": True,
    }
    assert values(returning(15, price=Fraction(20), tax_included=True)) == [(15, 300, 50)]
    assert values(returning(15, price=Fraction(20), tax_percent=None)) == [(15, 300, 0)]


def test_only_eggs_that_are_said_to_be_good_are_restocked():
    assert returning(7, 3, restock=True).eggs_to_restock() == {ORDER: {GRADE: 10}}
    assert returning(7).eggs_to_restock() == {}
    assert not returning(7, restock=True, grade_id=None).goods[0].restocked


def test_untaxed_goods_have_no_rate():
    assert returning(1, tax_percent=None).goods[0].rate is None
