"""The menu, search, Activity and a record's history."""

from datetime import date

import pytest

from cluckwork.web import formats
from tests.production.steps import lay, sell
from tests.support.browser import press, sign_in
from tests.web.reading import Html, text_of


@pytest.mark.parametrize(
    ("role", "first"),
    [("owner", "Entries"), ("worker", "Entries"), ("sales", "Orders"), ("read_only", "Entries")],
)
async def test_a_phones_menu_is_short_and_starts_with_the_roles_work(farm, page, role, first):
    await sign_in(page, (await farm.client(role)).email)
    bar = await page.locator(".masthead nav a:visible").all_inner_texts()
    assert (bar[:2], bar[-1], len(bar) <= 5) == (["Today", first], "More", True)


async def test_one_box_finds_customers_orders_and_payments(shop, page):
    await shop.owner.post("/customers", name="José Peña", phone="+52 (55) 1234-5678")
    order = await sell(shop, 4)
    paid = {"amount": "1", "method": "bank_transfer", "reference": "TRX-881"}
    await shop.owner.post(f"/sales/{order['id']}/payments", **paid)
    await sign_in(page, shop.owner.email)
    await page.get_by_role("link", name="Search").click()
    for typed, heading, shown in [
        ("jose pena", "Customers", "José Peña"),
        ("055 1234 5678", "Customers", "José Peña"),
        (order["reference"].lower(), "Orders", "Ana"),
        ("trx-881", "Payments", "$1.00"),
    ]:
        await page.get_by_role("searchbox").fill(typed)
        assert shown in await press(page, "Search")
        assert await page.locator("main h2").all_inner_texts() == [heading]


async def test_a_worker_finds_no_payment_and_nobody_finds_another_farms(shop, new_farm, visit):
    order = await sell(shop, 4)
    paid = {"amount": "1", "method": "cash", "reference": "TRX-881"}
    await shop.owner.post(f"/sales/{order['id']}/payments", **paid)
    worker, neighbour = await shop.client("worker"), (await new_farm()).owner
    for user, typed in [(worker, "TRX-881"), (neighbour, "Ana"), (shop.owner, "%")]:
        assert "Nothing matches" in await text_of(await visit(user), f"/search?q={typed}")


async def test_activity_is_searched_and_its_rows_say_which_day_or_lot(shop, page):
    order = await sell(shop, 4)
    lot = await shop.owner.post("/stock/lots", grade_id="Small", quantity=6)
    farm = shop.ctx.farm
    today, earlier = (formats.day(farm, date.fromisoformat(shop.day(n))) for n in (0, -2))
    await sign_in(page, shop.owner.email)
    for typed, found, left_out in [
        (shop.flock["name"], f"{shop.flock['name']} · {earlier}", "Ana"),
        ("small", f"Small · {today}", "Ana"),
        ("ANA", order["invoice_number"], shop.flock["name"]),
        (order["reference"], "Ana", "Customer created"),
    ]:
        await page.goto(f"/activity?search={typed}")
        rows = await page.inner_text(".events")
        assert found in rows and left_out not in rows, typed
    await page.goto("/activity?search=small")
    assert await page.locator(f"a[href='/stock/{lot['id']}']").count() == 1


async def test_a_history_shows_what_changed_and_why_without_a_tap(shop, page):
    entry = await lay(shop, shop.flock, 800, cracked=4)
    change = {"version": entry["version"], "cracked": 9, "reason": "Five more in the crate"}
    await shop.owner.post(f"/daily-entries/{entry['id']}/correct", **change)
    await page.goto(f"/entries/{entry['id']}/history")
    await sign_in(page, (await shop.client("worker")).email)
    latest = " ".join((await page.locator(".events li").first.inner_text()).split())
    assert "Reason: Five more in the crate" in latest and "Cracked 4 9" in latest


async def test_a_history_shows_a_worker_a_new_phone_but_no_credit_limit(shop, visit):
    await shop.owner.patch(
        f"/customers/{shop.ana['id']}", version=1, phone="555", credit_limit="77"
    )
    path = f"/customers/{shop.ana['id']}/history"
    for user, sees_limit in [(await shop.client("worker"), False), (shop.owner, True)]:
        text = Html(await (await visit(user)).get(path)).text
        assert ("Phone 555" in text, "77.00" in text) == (True, sees_limit)
