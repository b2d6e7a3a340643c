"""Dated prices, customers' own prices, and what a draft keeps of them."""

import pytest

from tests.support.farm import refusal
from tests.support.shop import amount, every_item, sold, trays, unit_prices


@pytest.fixture
async def eggs(shop):
    return await shop.eggs(price="10.00")


async def set_price(shop, price=None, days=0, **fields):
    item = {"product": "Large eggs", "price": price, "date_from": shop.farm.day(days)} | fields
    return await shop.client.write("save_prices", items=[item])


async def price_on(shop, customer, days=0, **line):
    order = await shop.draft(customer, lines=trays(1, **line), order_date=shop.farm.day(days))
    return unit_prices(order)[0]


async def test_an_order_takes_the_price_of_its_own_date(shop, maria, eggs):
    await set_price(shop, "11", days=-2)
    await set_price(shop, "12", days=3)
    found = [await price_on(shop, maria, days) for days in (-3, -2, 0, 2, 3)]
    assert found == ["10.00", "11.00", "11.00", "11.00", "12.00"]
    assert amount(await shop.client.get(f"/products/{eggs['id']}"), "price") == "11.00"


async def test_a_customers_price_comes_first_until_it_ends_and_is_no_discount(shop, maria, eggs):
    ben = await shop.customer("Ben")
    await shop.set_farm(max_discount_percent="5")
    await set_price(shop, "7.50", days=-5, customer="Maria")
    await set_price(shop, "11", days=-1)
    await set_price(shop, days=4, customer="Maria", back_to_list=True)
    assert [await price_on(shop, maria, d) for d in (-6, -5, 3, 4)] == [
        *("10.00", "7.50", "7.50", "11.00")
    ]
    assert await price_on(shop, ben) == "11.00"
    assert await price_on(shop, maria, unit="dozen") == "3.00"

    sale = await (await shop.staffed_by("sales")).sell(maria, lines=trays(2))
    assert (amount(sale, "total"), sale["limits_exceeded"]) == ("15.00", [])


async def test_a_products_new_price_starts_today(shop, maria, eggs):
    await shop.sell(maria, lines=trays(1))
    changed = await shop.client.patch(f"/products/{eggs['id']}", version=1, price="12")
    assert (amount(changed, "price"), changed["version"]) == ("12.00", 2)
    assert [await price_on(shop, maria, days) for days in (-1, 0)] == ["10.00", "12.00"]


async def test_a_price_mended_while_setting_up_leaves_no_trace(shop, maria, eggs):
    await shop.client.patch(f"/products/{eggs['id']}", version=1, price="8.70")
    assert await price_on(shop, maria, -7) == "8.70"


async def test_prices_are_listed_with_their_days_and_can_be_removed(shop, maria, eggs):
    day = shop.farm.day
    await set_price(shop, "11", days=-2)
    await set_price(shop, "9", days=1, customer="Maria")
    await set_price(shop, "13", days=5)
    await set_price(shop, "12", days=5)

    async def listed(**filters):
        items = await every_item(shop.client.tool, "list_prices", limit=1, **filters)
        return [(amount(p, "price"), p["customer"], p["date_from"], p["date_to"]) for p in items]

    assert await listed() == [
        ("12.00", None, day(5), None),
        ("9.00", "Maria", day(1), None),
        ("11.00", None, day(-2), day(4)),
        ("10.00", None, None, day(-3)),
    ]
    assert [row[0] for row in await listed(date=day(2))] == ["9.00", "11.00"]
    assert [row[0] for row in await listed(customer="Maria")] == ["9.00"]
    assert (await set_price(shop, days=5, remove=True))["removed"] == 1
    assert await price_on(shop, await shop.customer("Ben"), 6) == "11.00"
    assert (await refusal(set_price(shop, days=5, remove=True))).code == "not_found"


async def test_a_batch_of_prices_is_all_or_nothing(shop, eggs):
    items = [{"product": "Large eggs", "price": "11"}, {"product": "Large", "price": "12"}]
    assert (await refusal(shop.client.write("save_prices", items=items))).code == "repeated_item"
    assert amount(await shop.client.get(f"/products/{eggs['id']}"), "price") == "10.00"


async def test_a_customers_price_stays_out_of_the_history_that_everyone_reads(shop, maria, eggs):
    await set_price(shop, "7.43", customer="Maria")
    reader = await shop.farm.client("read_only")
    assert "7.43" not in str(await reader.get(f"/products/{eggs['id']}/history"))
    (event, _) = (await shop.client.get(f"/customers/{maria}/history"))["items"]
    assert (event["action"], "price" in event["changed"]) == ("price_set", True)


async def test_a_new_unit_cannot_reinterpret_stored_prices(shop, maria, eggs):
    path = f"/products/{eggs['id']}"
    await set_price(shop, "11", days=-2)
    await set_price(shop, "7.50", customer="Maria")
    refused = await refusal(shop.client.patch(path, version=1, unit="dozen", price="4"))
    assert refused.code == "has_prices"

    await set_price(shop, customer="Maria", remove=True)
    await shop.client.patch(path, version=1, unit="dozen", price="4")
    assert [await price_on(shop, maria, days) for days in (-3, -1, 0)] == ["4.00"] * 3


async def test_a_drafts_line_keeps_its_price_until_its_product_or_unit_changes(shop, maria, eggs):
    await shop.eggs("Small", price="6.00")
    draft = await shop.draft(maria, lines=trays(50) + trays(2, unit_price="11"))
    await set_price(shop, "12")

    draft = await shop.edit(draft, lines=trays(2) + trays(51) + trays(1, "Small eggs"))
    assert unit_prices(draft) == ["11.00", "10.00", "6.00"]
    draft = await shop.edit(draft, lines=trays(51, unit_price="10") + trays(5, unit="dozen"))
    assert unit_prices(draft) == ["10.00", "4.80"]
    assert amount(await shop.move(draft, "confirm"), "total") == "534.00"


async def test_a_draft_moved_to_another_customer_takes_no_special_price_along(shop, maria, eggs):
    await set_price(shop, "7.50", customer="Maria")
    draft = await shop.draft(maria, lines=trays(1) + trays(1, unit_price="9"))
    draft = await shop.edit(draft, customer_id=await shop.customer("Ben"))
    assert unit_prices(draft) == ["10.00", "9.00"]
    assert (await refusal(shop.move(draft, "confirm"))).code == "discount_reason_required"


async def test_an_order_is_repeated_at_todays_prices(shop, maria, eggs):
    lines = trays(3) + trays(2, unit="dozen") + trays(1.5, "Goods", unit_price="4")
    first = await shop.sell(maria, lines=lines, order_date=shop.farm.day(-7))
    await set_price(shop, "12")

    again = await shop.client.write("record_sale", customer="Maria", repeat="last")
    assert [line["quantity"] for line in again["lines"]] == [3, 2, 1.5]
    assert (unit_prices(again), again["status"]) == (["12.00", "4.80", "4.00"], "confirmed")
    by_number = await shop.client.post("/sales", repeat=first["invoice_number"])
    assert (by_number["customer"], amount(by_number, "total")) == ("Maria", "51.60")

    await shop.customer("Ben")
    nothing = shop.client.write("record_sale", customer="Ben", repeat="last")
    assert (await refusal(nothing)).code == "nothing_to_repeat"


async def test_a_grades_name_finds_its_only_product(shop, maria, eggs):
    sale = await shop.client.write("record_sale", customer="Maria", lines=sold(1, "large"))
    assert sale["lines"][0]["product"] == "Large eggs"
    await shop.client.post("/products", name="Dozens", grade_id="Large", unit="dozen", price="4")
    either = shop.client.write("record_sale", customer="Maria", lines=sold(2, "Large"))
    assert (await refusal(either)).code == "unknown_name"
