from datetime import timedelta
from types import SimpleNamespace

import pytest

from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Currency
from cluckwork.web import formats
from cluckwork.web.wording import worded
from tests.production.steps import lay, sell
from tests.web.reading import text_of


def farm_in(locale, code):
    return SimpleNamespace(locale=locale, currency=Currency.of(code))


@pytest.mark.parametrize(
    ("locale", "code", "minor", "shown"),
    [
        ("en_US", "JPY", 23040, "¥23,040"),
        ("en_US", "KWD", 23040, "KWD 23.040"),
        ("en_US", "IQD", 23045, "IQD 23.045"),  # Babel alone would round it to 23.
        ("de_DE", "EUR", -123450, "-1.234,50 €"),
        ("en_IN", "INR", 1234567800, "₹1,23,45,678.00"),
        ("en_US", "USD", 2**63 - 1, "$92,233,720,368,547,758.07"),  # More than a float holds.
    ],
)
def test_money_is_shown_in_the_locale_at_its_true_precision(locale, code, minor, shown):
    farm = farm_in(locale, code)
    assert formats.money(farm, farm.currency.money(minor)).replace("\xa0", " ") == shown


def test_a_message_is_put_in_words_and_keeps_the_farms_own_names():
    farm = farm_in("de_DE", "EUR")
    parts = {"name": "blue_hen_id", "price": farm.currency.money(150000)}
    told = msg("{name} costs {price}. Give a {field}.", field=FieldName("unit_price"), **parts)
    assert worded(farm, told) == "blue_hen_id costs 1.500,00\xa0€. Give a unit price."


async def test_charts_give_their_figures_and_a_missing_day_is_not_zero(shop, owner):
    await lay(shop, shop.flock, 805)
    await sell(shop, 10)
    farm, text = shop.ctx.farm, await text_of(owner, "/")
    days = [formats.day(farm, farm.today() - timedelta(ago)) for ago in range(3)]
    assert f"{days[0]} 80.5% {days[1]} No entry {days[2]} 90.0%" in text
    assert "$2.50 in 12 weeks" in text
    html = (await owner.get("/")).text
    assert [html.count(mark) for mark in ("<circle", 'class="trend"', 'class="bar')] == [2, 0, 12]
