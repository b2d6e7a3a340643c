"""Deliveries and standing orders, in Chromium at a phone's size."""

from tests.deliveries.support import standing, totals
from tests.support.browser import press, sign_in
from tests.support.shop import trays


async def test_a_driver_records_a_delivery_in_under_ten_taps(shop, bakery, page):
    usual = {"customer_id": bakery, "lines": trays(10), "weekdays": ["mon"], "note": "Back door"}
    await shop.client.post("/standing-orders", **usual)
    await sign_in(page, (await shop.farm.client("worker")).email)
    taps = []

    async def tap(control, typed=None):
        taps.append(control)
        await control.click()
        if typed:
            await control.fill(typed)

    await tap(page.get_by_role("link", name="Deliveries", exact=True).locator("visible=true").first)
    await page.get_by_text("Back door").wait_for()
    await tap(page.get_by_role("link", name="Deliver to Bakery"))
    await tap(page.get_by_label("Large eggs"), "8")
    taps += ["Paid now by", "Cash"]
    await page.get_by_label("Paid now by").select_option(label="Cash")
    await tap(page.get_by_label("Amount"), "50")
    await tap(page.get_by_label("Crates back"), "4")
    await tap(page.get_by_role("button", name="Record delivery"))
    await page.get_by_text("Delivery recorded.").wait_for()
    assert len(taps) < 10
    assert await shop.owed_by(bakery) == "30.00"
    assert (await shop.client.get("/deliveries"))["crates_held"] == -4


async def test_an_amount_needs_its_method_and_a_method_alone_pays_in_full(shop, bakery, page):
    (draft, _) = (await standing(shop, "Bakery", ["mon"]))["drafts"]
    await sign_in(page, shop.client.email)
    await page.goto(f"/deliveries/{draft['order_id']}")
    await page.get_by_label("Amount").fill("50")
    assert "how it was paid" in await press(page, "Record delivery")
    await page.get_by_label("Amount").first.fill("")
    await page.get_by_label("Paid now by").select_option(label="Cash")
    assert "Delivery recorded." in await press(page, "Record delivery")
    assert (await shop.owed_by(bakery), await shop.in_stock()) == ("0.00", 2700)


async def test_a_standing_order_is_added_edited_skipped_and_paused(shop, hotel, page):
    await sign_in(page, shop.client.email)
    await page.goto("/standing-orders/new")
    await page.get_by_label("Customer").fill("Hotel")
    await page.get_by_label("Product").select_option(label="Large eggs")
    await page.get_by_label("Quantity").fill("10")
    for day in ("Tuesday", "Friday"):
        await page.get_by_label(day).check()
    assert "Tuesday, Friday" in await press(page, "Save")

    await page.get_by_role("link", name="Edit", exact=True).click()
    await page.get_by_label("Quantity").fill("12")
    await press(page, "Save")
    assert await totals(shop) == [(5, "120.00"), (8, "120.00")]

    await page.get_by_role("link", name="Skip a date").click()
    await page.get_by_label("No delivery on").fill("2027-01-05")
    await press(page, "Save")
    assert await totals(shop) == [(8, "120.00")]

    await page.get_by_role("link", name="Pause standing order").click()
    assert "Paused." in await press(page, "Pause standing order")
    assert await totals(shop) == []
