"""Numbers, choices and settings as people really give them."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from cluckwork.core.inputs import Input, Quantity, Ref
from cluckwork.core.money import Amount
from cluckwork.web.typed_numbers import Typed, Unreadable, for_model
from tests.support.browser import press, sign_in
from tests.web.reading import send


class Row(Input):
    kilos: Decimal | None = None
    birds: Quantity | None = None
    price_list: Ref | None = None


class Sheet(Input):
    rows: list[Row]
    cost: Amount | None = None


@pytest.mark.parametrize(
    ("locale", "field", "typed", "read"),
    [
        ("en_US", "birds", "1,200", "1200"),
        ("en_US", "birds", "1 200", "1200"),
        ("en_IN", "birds", "1,20,000", "120000"),
        ("de_DE", "birds", "1.200", "1200"),
        ("de_DE", "birds", "1,200", None),
        ("en_US", "birds", "1.000", None),  # Pydantic alone would read one bird.
        ("en_US", "birds", "1,2", None),
        ("de_DE", "kilos", "2,5", "2.5"),
        ("de_DE", "kilos", "2.500", None),
        ("en_US", "kilos", ".5", "0.5"),
        ("de_DE", "price_list", "1,5", "1,5"),
    ],
)
def test_a_number_is_read_by_its_fields_type_at_any_depth(locale, field, typed, read):
    values = {"rows": [{field: Typed(typed)}], "cost": "12.50"}
    found = for_model(SimpleNamespace(locale=locale), Sheet, values)
    value = found["rows"][0][field]
    assert (None if isinstance(value, Unreadable) else value) == read
    assert found["cost"] == "12.50"  # What the code gives is not in the farm's locale.


async def test_a_flock_of_1_200_birds_and_plain_words_for_what_is_wrong(farm, page):
    await page.goto("/flocks/new")
    await sign_in(page, farm.owner.email)
    await page.locator("[name=name]").fill("House 1")
    await page.locator("[name=placement_date]").fill(farm.day(-5))
    for typed, answer in [
        ("many", "Birds placed: must be a whole number, such as 1,200."),
        ("0", "Birds placed: must be at least 1."),
        ("1,200", "Saved."),
    ]:
        await page.locator("[name=initial_count]").fill(typed)
        assert answer in await press(page, "Save")
    assert [each["live_birds"] for each in (await farm.owner.get("/flocks"))["items"]] == [1200]


async def test_the_farms_settings_are_chosen_from_lists_and_ticks_can_be_cleared(farm, page):
    await page.goto("/settings/farm")
    await sign_in(page, farm.owner.email)
    await page.get_by_label("Time zone").select_option(label="America/Mexico City")
    await page.get_by_label("Locale").select_option(label="Spanish (Mexico)")
    await page.get_by_label("Let people undo").uncheck()
    await page.get_by_label("Prices include tax").check()
    await page.get_by_label("Days that eggs keep").fill("21")
    await page.get_by_label("Address").fill("Km 4, Tepatitlán")
    assert "Saved." in await press(page, "Save")
    assert "Saved." in await press(page, "Save")  # What the form then shows changes nothing.
    saved = await farm.owner.get("/farm")
    names = ("timezone", "locale", "own_corrections", "prices_include_tax", "shelf_life_days")
    assert [saved[name] for name in names] == ["America/Mexico_City", "es_MX", False, True, 21]
    assert await page.get_by_label("Address").input_value() == "Km 4, Tepatitlán"


async def test_a_zone_and_locale_that_the_lists_lack_survive_a_save(new_farm, visit):
    farm = await new_farm(timezone="US/Eastern", locale="en")
    await send(await visit(farm.owner), "/settings/farm", name="Renamed")
    saved = await farm.owner.get("/farm")
    assert (saved["name"], saved["timezone"], saved["locale"]) == ("Renamed", "US/Eastern", "en")


async def test_a_list_to_choose_from_has_no_end(farm, page):
    for hundred in range(6):
        items = [{"name": f"Box {hundred}{n:02}", "price": "1"} for n in range(100)]
        await farm.owner.write("save_products", items=items, allow_unusual=True)
    await page.goto("/orders/new")
    await sign_in(page, farm.owner.email)
    assert (
        await page.locator("[name=product]").first.locator("option", has_text="Box").count() == 600
    )


async def test_a_worker_records_a_day_in_under_ten_taps(shop, page):
    await sign_in(page, (await shop.client("worker")).email)
    await page.get_by_role("link", name="Record eggs").first.click()
    await page.get_by_label("Large, full packs").fill("29")
    await page.get_by_label("Cracked").fill("3")
    assert "Entry submitted." in await press(page, "Submit entry")
