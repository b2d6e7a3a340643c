"""The money pages, in a browser the size of a phone."""

import pytest

from tests.support.browser import press, sign_in
from tests.support.shop import amount, trays


@pytest.fixture
async def owner(page, shop):
    await sign_in(page, shop.client.email)
    return page


async def test_owed_is_sorted_by_lateness_and_shows_what_is_overdue(owner, shop, maria):
    await shop.sell(maria, "900")
    await shop.sell(await shop.customer("Ben"), "12.34", order_date=shop.farm.day(-187))
    await owner.goto("/owed")
    await owner.get_by_text("Filter", exact=True).click()
    await owner.get_by_label("Sort by").select_option("latest")
    await press(owner, "Show")
    first, second = await owner.locator("tbody tr").all_inner_texts()
    assert "$12.34 overdue" in first
    assert "Maria" in second
    assert await owner.get_by_role("button", name="Print").is_visible()

    await owner.get_by_label("Lateness").select_option("91")
    assert "Maria" not in await press(owner, "Show")


async def test_a_credit_note_is_made_from_an_orders_lines(owner, shop, maria):
    await shop.eggs(trays=20)
    lines = trays(10) + trays(2, unit_price="5")
    order = await shop.sell(maria, lines=lines, discount_reason="volume")
    await owner.goto(f"/customers/{maria}/credit-note")
    await owner.get_by_role("link", name=order["invoice_number"]).click()
    await owner.get_by_label("Single eggs").last.fill("6")
    await owner.get_by_label("Returned").last.fill("1")
    await owner.get_by_label("The eggs are good").check()
    shown = await press(owner, "Record credit note")

    assert "CN-00001" in shown
    assert order["invoice_number"] in shown.partition("What it settled")[2]
    assert "It bounced" not in shown
    assert (await shop.owed_by(maria), await shop.in_stock()) == ("104.00", 276)


async def test_a_cheque_comes_back_and_its_debt_is_written_off(owner, shop, maria):
    await shop.sell(maria, "100", order_date=shop.farm.day(-9))
    cheque = await shop.pay(maria, "100", method="check", payment_date=shop.farm.day(-5))
    await owner.goto(f"/payments/{cheque['id']}")
    await owner.get_by_role("link", name="It bounced").click()
    assert "owed again" in await press(owner, "Mark as returned")
    await owner.goto(f"/customers/{maria}/statement")
    assert "9 days late" in await owner.inner_text("main")

    await owner.goto(f"/customers/{maria}")
    await owner.get_by_role("link", name="Write off").click()
    assert "Written off." in await press(owner, "Write off")
    assert await shop.owed_by(maria) == "0.00"


async def test_a_refund_does_not_look_like_money_in(owner, shop, maria):
    await shop.deposit(maria, "50")
    await shop.credit(maria, "5")
    await owner.goto(f"/customers/{maria}/refund")
    await owner.get_by_label("Amount").fill("20")
    await press(owner, "Record refund")
    await owner.goto("/payments")
    assert "\N{MINUS SIGN}$20.00\nPaid out" in await owner.inner_text("tbody tr")


async def test_opening_balances_are_entered_and_two_customers_merged(owner, shop, maria):
    await owner.goto("/owed")
    await owner.get_by_role("link", name="Opening balances").click()
    for at, (name, owed) in enumerate([("Maria", "70"), ("Lopez Bakery", "2O")]):
        await owner.get_by_label("Customer").nth(at).fill(name)
        await owner.get_by_label("Amount").nth(at).fill(owed)
    await owner.get_by_label("Who owes it").nth(1).select_option("true")
    await press(owner, "Record opening balances")
    await owner.locator("[aria-invalid]").fill("20")
    assert "Opening balances recorded." in await press(owner, "Record opening balances")

    await owner.goto(f"/customers/{maria}/merge")
    await owner.get_by_label("Customer").fill("Lopez Bakery")
    assert "Merged." in await press(owner, "Merge")
    (row,) = (await shop.client.get("/customers/balances"))["items"]
    assert (row["customer"], amount(row, "outstanding")) == ("Maria", "50.00")
