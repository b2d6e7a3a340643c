import pytest

from cluckwork.commerce.products import NewProduct, products
from cluckwork.core.errors import Conflict
from tests.support.farm import refusal
from tests.support.shop import Shop, amount

STORING_MONEY = {
    "price": lambda shop, _: shop.client.post("/products", name="Manure", price="0"),
    "credit limit": lambda shop, _: shop.customer(credit_limit="5"),
    "draft": lambda shop, customer: shop.draft(customer, "5"),
    "payment": lambda shop, customer: shop.deposit(customer, "5"),
    "credit note": lambda shop, customer: shop.credit(customer, "5"),
}


@pytest.mark.parametrize("store", STORING_MONEY.values(), ids=STORING_MONEY)
async def test_the_currency_is_locked_once_money_is_stored(farm, store):
    shop = await Shop.open(farm)
    customer = await shop.customer()
    assert (await shop.set_farm(currency="kwd"))["currency"] == "KWD"

    await store(shop, customer)
    refused = await refusal(shop.set_farm(currency="USD"))
    assert (refused.status, refused.code) == (409, "currency_locked")
    assert (await shop.set_farm(currency="KWD", name="Renamed"))["currency_locked"]


async def test_a_preview_or_a_refusal_does_not_lock_the_currency(farm):
    shop = await Shop.open(farm)
    await shop.client.post("/products?dry_run=true", name="Manure", price="5")
    await refusal(shop.pay(await shop.customer(), "5"))
    await shop.set_farm(currency="JPY")
    assert amount(await shop.client.post("/products", name="Manure", price="5"), "price") == "5"


async def test_a_price_read_in_the_old_currency_is_not_stored_in_the_new(farm):
    began_in_dollars = farm.ctx
    await farm.owner.patch("/farm", currency="JPY", version=1)
    with pytest.raises(Conflict, match="currency just changed"):
        await products.create(began_in_dollars, NewProduct(name="Manure", price="5"))
    assert (await farm.owner.get("/products"))["items"] == []


async def test_only_an_owner_changes_settings_and_only_to_sound_values(farm):
    manager = await farm.client("manager")
    assert (await refusal(manager.patch("/farm", name="Mine", version=1))).status == 403
    assert (await refusal(farm.owner.patch("/farm", name="Old", version=2))).status == 409
    for change in [
        {"currency": "XAU"},
        {"currency": None},
        {"timezone": "Mars/Olympus"},
        {"locale": "xx_YY"},
        {"payment_terms_days": -1},
        {"max_discount_percent": "100.01"},
    ]:
        assert (await refusal(farm.owner.patch("/farm", version=1, **change))).status == 422
