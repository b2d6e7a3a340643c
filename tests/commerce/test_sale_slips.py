"""What tools hold back before it is stored, and what a narrow token is told."""

import pytest

from cluckwork.core.service import writes
from tests.support.farm import refusal
from tests.support.shop import amount, column, sold, trays

CASH = {"method": "cash"}


@pytest.fixture(autouse=True)
async def eggs(shop, maria):
    return await shop.eggs(price="8.70")


async def held(client, tool, **arguments):
    """The hold's words. The same call then passes once it is allowed."""
    refused = await refusal(client.write(tool, **arguments))
    assert refused.code == "unusual", refused
    await client.write(tool, **arguments, allow_unusual=True)
    return refused.message


@pytest.mark.parametrize("price", ["870", "26.11", "2.89"])
async def test_a_price_far_from_the_usual_one_is_held(shop, price):
    sale = {"customer": "Maria", "lines": sold(1, unit_price=price), "discount_reason": "volume"}
    assert "usually 8.70 USD" in await held(shop.client, "record_sale", **sale)
    assert len((await shop.client.get("/sales"))["items"]) == 1


async def test_a_price_at_the_edge_and_any_price_by_a_route_pass(shop, maria):
    lines = sold(1, unit_price="26.10") + sold(1, unit_price="2.90")
    await shop.client.write("record_sale", customer="Maria", lines=lines, discount_reason="volume")
    assert amount(await shop.sell(maria, lines=trays(1, unit_price="870")), "total") == "870.00"


async def test_a_list_price_far_from_the_one_before_is_held(shop):
    items = [{"name": "Large eggs", "price": "870"}]
    assert "8.70 USD to 870.00 USD" in await held(shop.client, "save_products", items=items)
    items = [{"product": "Large eggs", "price": "7.40", "customer": "Maria"}]
    assert "870.00 USD to 7.40 USD" in await held(shop.client, "save_prices", items=items)


async def test_a_drafts_odd_price_is_held_once_and_not_at_each_edit(shop, maria):
    draft = await shop.draft(maria, lines=trays(1))
    edit = {"id": draft["id"], "version": 1, "lines": sold(1, unit_price="87")}
    await held(shop.client, "update_sales_order", **edit)
    await shop.client.write("update_sales_order", **edit | {"version": 2, "lines": sold(2)})


async def test_a_date_long_ago_is_held(shop, maria):
    day, sale = shop.farm.day, {"customer": "Maria", "lines": sold(1)}
    await shop.client.write("record_sale", **sale, order_date=day(-90))
    assert "91 days ago" in await held(shop.client, "record_sale", **sale, order_date=day(-91))
    draft = await shop.draft(maria, lines=trays(2))
    move = {"id": draft["id"], "to": "confirmed", "order_date": day(-365)}
    assert "365 days ago" in await held(shop.client, "transition_sales_order", **move)


@pytest.mark.parametrize("name", ["Large", "jumbo eggs"])
async def test_a_product_with_no_grade_that_is_named_like_one_is_held(shop, name):
    said = await held(shop.client, "save_products", items=[{"name": name, "price": "9"}])
    assert "would take no eggs from stock" in said


async def test_saving_by_name_does_not_overwrite_contact_details_unasked(shop):
    id = await shop.customer("Corner Shop", phone="111")
    items = [{"name": "Corner Shop", "phone": "222"}]
    assert (await refusal(shop.client.write("save_customers", items=items))).code == "unusual"
    assert (await shop.client.get(f"/customers/{id}"))["phone"] == "111"
    await shop.client.write("save_customers", items=items, match_on="name")
    assert (await shop.client.get(f"/customers/{id}"))["phone"] == "222"


async def test_a_walk_in_sale_is_a_suspected_repeat_for_only_a_minute(shop):
    @writes("test.age_orders")
    async def age_orders(tx) -> None:
        await tx.execute("UPDATE orders SET created_at = now() - interval '61 seconds'")

    walk_in, named = {"lines": sold(2), "payment": CASH}, {"customer": "Maria", "lines": sold(2)}
    for sale in (walk_in, named):
        await shop.client.write("record_sale", **sale)
        again = await refusal(shop.client.write("record_sale", **sale))
        assert again.code == "possible_duplicate"
    await age_orders(shop.farm.ctx)
    await shop.client.write("record_sale", **walk_in)
    assert (await refusal(shop.client.write("record_sale", **named))).code == "possible_duplicate"


async def test_a_reference_that_a_payment_has_is_held_in_a_sale_too(shop):
    paid = {"method": "mobile_payment", "reference": "QK12AB"}
    await shop.client.write("record_sale", customer="Maria", lines=sold(1), payment=paid)
    again = shop.client.write("record_sale", customer="Maria", lines=sold(2), payment=paid)
    assert (await refusal(again)).code == "possible_duplicate"


async def test_a_token_that_cannot_read_learns_no_balance_from_a_sale(shop):
    ben = await shop.customer("Ben", credit_limit="130")
    await shop.sell(ben, "123.45")
    writer = await shop.farm.client("sales", scopes=["sales:write"])
    sale = {"customer": "Ben", "lines": sold(1)}

    preview = await writer.write("record_sale", **sale, dry_run=True)
    told = [preview[name] for name in ("customer_outstanding", "credit_left", "limits_exceeded")]
    assert told == [None, None, None]
    refused = await refusal(writer.write("record_sale", **sale))
    assert refused.code == "manager_required"
    assert not any(character.isdigit() for character in refused.message)
    repeated = writer.write("record_sale", customer="Ben", repeat="last", dry_run=True)
    assert (await refusal(repeated)).code == "insufficient_scope"


async def test_a_customer_is_found_by_phone_however_it_is_written(shop):
    await shop.customer("Ben", phone="+254 712 345-678", route="North", stop=2)
    await shop.customer("Tom", phone="0712 000 111")
    for phone in ("0712345678", "+254712345678", "345 678"):
        assert column(await shop.client.tool("list_customers", phone=phone), "name") == ["Ben"]
    assert column(await shop.client.get("/customers", route="north"), "stop") == [2]
    assert (await refusal(shop.client.get("/customers", phone="Ben"))).status == 422
