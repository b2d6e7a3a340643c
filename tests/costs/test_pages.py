"""A farmer's first costs, entered on a phone."""

from tests.support.browser import press, sign_in


async def fill(page, **fields):
    for name, value in fields.items():
        field = page.locator(f"main form[method=post] [name='{name}']").last
        if await field.evaluate("field => field.tagName") == "SELECT":
            await field.select_option(label=value)
        else:
            await field.fill(value)


async def test_feed_is_bought_used_and_paid_for(office, page):
    await sign_in(page, office.owner.email)
    await page.goto("/supplies/new")
    await fill(page, name="Pellets", unit="kg", pack="sack", pack_size="25")
    await press(page, "Save")

    await page.goto("/expenses/buy-supplies")
    await fill(page, supply="Pellets (kg)", quantity="40", unit="sack", line_amount="500")
    await page.get_by_role("button", name="Add a line").click()
    await fill(page, supply="Mash (kg)", quantity="10.5", line_amount="7", supplier="Valley Mill")
    assert "$507.00" in await press(page, "Record expense")

    await page.get_by_role("link", name="Pay this bill").click()
    await fill(page, amount="300", method="Cash")
    assert "$207.00" in await press(page, "Record payment")

    await page.goto("/supplies/uses/new")
    await fill(page, supply="Pellets (kg)", quantity="200", flock="House 1")
    assert "800 kg" in await press(page, "Save")

    await page.goto("/cash")
    await page.get_by_role("link", name="Count", exact=True).click()
    await fill(page, amount="12")
    assert "$312.00" in await press(page, "Save")

    await office.lay(1200)
    await page.goto("/profit")
    house = await page.get_by_role("row", name="House 1").inner_text()
    assert ("$100.00" in house, "$1.00 feed" in house) == (True, True)


async def test_a_slip_is_held_on_the_page_with_what_was_typed(office, visit):
    await office.spend("40", category="Transport")
    owner = await visit(office.owner)
    typed = {"category": "Transport", "amount": "4000", "paid_by": "cash"}
    held = await owner.submit("/expenses/new", **typed)
    assert (held.status_code, 'value="4000"' in held.text) == (409, True)
    assert (await owner.submit("/expenses/new", allow_unusual="true", **typed)).status_code == 303


async def test_eggs_are_bought_in_and_a_supplys_packs_are_edited(office, visit):
    owner = await visit(office.owner)
    eggs = {
        "eggs.grade": "Large",
        "eggs.quantity": "50",
        "eggs.unit": "tray",
        "eggs.unit_price": "6",
    }
    assert (await owner.submit("/expenses/buy-eggs", **eggs)).status_code == 303
    assert await office.costs() == "300.00"

    edit = {"version": "1", "name": "Mash", "kind": "feed", "pack": "bag", "pack_size": "70"}
    assert (await owner.submit(f"/supplies/{office.mash['id']}/edit", **edit)).status_code == 303
    assert (await office.store())["packs"] == [{"name": "bag", "size": 70}]
