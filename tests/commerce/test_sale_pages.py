"""The pages for selling, prices and tax, in Chromium."""

import pytest
from playwright.async_api import expect

from tests.support.browser import press, sign_in
from tests.support.shop import amount, column, trays, unit_prices

LARGE = "Large eggs, $10.00 / tray"


@pytest.fixture(autouse=True)
async def _signed_in(shop, maria, page):
    await shop.eggs()
    await sign_in(page, shop.client.email)


async def enter(page, **fields):
    """Fill the last control of each name. `__` stands for a dot."""
    for name, value in fields.items():
        control = page.locator(f"[name='{name.replace('__', '.')}']").last
        await control.evaluate("control => control.closest('details')?.setAttribute('open', '')")
        if await control.evaluate("control => control.tagName") == "SELECT":
            await control.select_option(label=value)
        else:
            await control.fill(value)
            await control.blur()


async def start_sale(page, **fields):
    await page.goto("/orders/new")
    await enter(page, **{"customer": "Maria", "product": LARGE, "quantity": "7"} | fields)


async def payments(shop):
    items = (await shop.client.get("/payments"))["items"]
    return [(amount(each), each["payment_date"]) for each in items]


async def test_credit_is_shown_and_all_of_it_is_only_what_is_due(shop, maria, page):
    await shop.deposit(maria, "50")
    await start_sale(page)
    await expect(page.locator("#quote")).to_contain_text("$50.00 of credit, which leaves $20.00")
    await enter(page, payment__method="Cash")
    assert "Sale confirmed." in await press(page, "Confirm sale")
    assert ((await payments(shop))[0][0], await shop.owed_by(maria)) == ("20.00", "0.00")


async def test_the_last_order_fills_the_form_and_sells_only_when_confirmed(shop, maria, page):
    await page.goto("/orders/new")
    await enter(page, customer="Maria")
    assert "who has a confirmed order" in await press(page, "Same as last time")
    await enter(page, product=LARGE, quantity="7")
    await press(page, "Confirm sale")
    await page.get_by_role("link", name="Order again").click()
    await expect(page.locator("#quote")).to_contain_text("$70.00")

    await page.goto("/orders/new")
    await enter(page, customer="Maria")
    await press(page, "Same as last time")
    await expect(page.get_by_label("Quantity")).to_have_value("7")
    await enter(page, quantity="2")
    await press(page, "Same as last time")
    await expect(page.get_by_label("Quantity")).to_have_value("2")
    assert await shop.owed_by(maria) == "70.00"
    await press(page, "Confirm sale")
    assert await shop.owed_by(maria) == "90.00"


async def test_paid_now_on_a_backdated_draft_is_todays_money(shop, maria, page):
    await shop.deposit(maria, "4", payment_date=shop.farm.day(-5))
    draft = await shop.draft(maria, lines=trays(1), order_date=shop.farm.day(-3))
    await page.goto(f"/orders/{draft['id']}/confirm")
    await expect(page.get_by_role("main")).to_contain_text("leaves $6.00 to pay")
    await enter(page, payment__method="Cash")
    await press(page, "Confirm order")
    assert (await payments(shop))[0] == ("6.00", shop.farm.day())
    assert (await shop.read(draft))["order_date"] == shop.farm.day(-3)


async def test_an_amount_with_not_paid_yet_records_nothing(shop, page):
    await start_sale(page, payment__amount="30")
    assert "how it was paid" in await press(page, "Confirm sale")
    assert (await payments(shop), (await shop.client.get("/sales"))["items"]) == ([], [])


async def test_change_can_be_kept_as_credit(shop, maria, page):
    await start_sale(page, payment__method="Cash", payment__amount="100")
    refused = await press(page, "Confirm sale")
    assert ("$30.00 too much" in refused, "SO-" in refused) == (True, False)
    await page.get_by_label("Keep the rest as credit").check()
    await press(page, "Confirm sale")
    assert await shop.owed_by(maria) == "-30.00"


async def test_a_new_customer_costs_no_typed_line_and_is_added_only_with_the_sale(shop, page):
    await start_sale(page, customer="Zed", quantity="1000")
    assert "No customer is called" in await press(page, "Confirm sale")
    await page.get_by_label("Add this name as a new customer").check()
    await press(page, "Confirm sale")
    assert column(await shop.client.get("/customers"), "name") == ["Maria"]
    await enter(page, quantity="2")
    sold = await press(page, "Confirm sale")
    assert ("Zed" in sold, "$20.00" in sold) == (True, True)


async def test_a_walk_in_is_sold_to_with_no_name(shop, page):
    await start_sale(page, customer="", payment__method="Cash")
    assert "Walk-in" in await press(page, "Confirm sale")
    await page.goto("/orders")
    await expect(page.get_by_role("row").last).to_contain_text("INV-00001")


@pytest.mark.parametrize("script", [True, False])
async def test_back_after_working_out_the_total_shows_the_form(shop, new_page, script):
    page = await new_page(java_script_enabled=script)
    await sign_in(page, shop.client.email)
    await start_sale(page)
    assert "$70.00" in await press(page, "Work out the total")
    assert "csrf" not in page.url
    await page.goto("/orders")
    await page.go_back()
    await expect(page.get_by_label("Quantity")).to_have_value("7")
    assert "Sale confirmed." in await press(page, "Confirm sale")


async def test_a_drafts_line_is_priced_afresh_only_for_another_product_or_unit(shop, maria, page):
    await shop.eggs("Small", price="6.00")
    draft = await shop.draft(maria, lines=trays(5))
    await shop.client.post("/prices", product_id="Large eggs", price="12")
    for change, price in (
        ({"quantity": "6"}, "10.00"),
        ({"unit": "dozen"}, "4.80"),
        ({"product": "Small eggs, $6.00 / tray"}, "2.40"),
        ({"unit": "tray", "unit_price": "6.50"}, "6.50"),
    ):
        await page.goto(f"/orders/{draft['id']}/edit")
        await enter(page, **change)
        await press(page, "Save draft")
        assert unit_prices(await shop.read(draft)) == [price], change


async def test_a_sale_is_corrected_from_its_page(shop, maria, page):
    sale = await shop.sell(maria, lines=trays(2) + trays(1, unit="dozen"))
    await page.goto(f"/orders/{sale['id']}")
    await page.get_by_role("link", name="Correct sale").click()
    await enter(page, price_2="5", reason="Agreed by phone")
    assert "Sale corrected." in await press(page, "Correct sale")
    assert unit_prices(await shop.read(sale)) == ["10.00", "5.00"]


async def test_a_customers_price_is_set_and_removed(shop, page):
    await page.goto("/settings/prices/new")
    await enter(page, product="Large eggs / tray", customer="Maria", price="7.40")
    assert "$7.40" in await press(page, "Save")
    await page.get_by_role("link", name="Change").click()
    assert "$7.40" not in await press(page, "Remove this price")


async def test_a_taxed_product_shows_its_tax_on_the_invoice_and_in_the_summary(shop, page):
    await page.goto("/settings/tax-rates/new")
    await enter(page, name="VAT", percent="20")
    await press(page, "Save")
    await page.goto("/settings/products/new")
    await enter(page, name="Manure", unit="tonne", price="30", tax_rate="VAT")
    await press(page, "Save")
    await start_sale(page, product="Manure, $30.00 / tonne", quantity="1.5")
    invoice = " ".join((await press(page, "Confirm sale")).split())
    assert "Tax at 20% on $45.00 $9.00 Total $54.00" in invoice
    await page.goto("/tax")
    await expect(page.get_by_role("row", name="VAT")).to_contain_text("$9.00")
