"""An owner, a salesperson and a worker go through their day in Chromium."""

import pytest
from playwright.async_api import expect

from tests.production.steps import place, sell, stock, worker_of
from tests.support.browser import DESKTOP, PHONE, sign_in
from tests.support.farm import PASSWORD, Client
from tests.support.oauth import App


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
async def page(request, new_page):
    page, errors = await new_page(viewport=request.param), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    yield page
    assert errors == []


async def follow(page, name):
    async with page.expect_navigation():
        await page.get_by_role("main").get_by_role("link", name=name).first.click()


async def press(page, name):
    async with page.expect_navigation():
        await page.get_by_role("button", name=name).click()


async def go_to(page, section):
    link = page.get_by_role("link", name=section, exact=True)
    folded = page.locator(".masthead details:visible:not([open])", has_text=section)
    if await folded.count():
        await folded.first.locator("summary").click()
    elif not await link.count():
        async with page.expect_navigation():
            await page.get_by_role("link", name="More").click()
    async with page.expect_navigation():
        await link.first.click()


async def enter(page, **fields):
    """Fill the last control whose label starts with each name. `_` stands for a space."""
    for name, value in fields.items():
        label = page.locator(
            "label.field", has=page.locator(f"span:text-matches('^{name.replace('_', ' ')}')")
        )
        control = label.last.locator("input, select, textarea")
        if await control.evaluate("control => control.tagName") == "SELECT":
            await control.select_option(label=value)
        else:
            await control.fill(value)


async def sees(page, *texts):
    for text in texts:
        await expect(page.get_by_role("main")).to_contain_text(text, use_inner_text=True)


async def test_an_owner_sets_up_a_new_farm(farm, page):
    await sign_in(page, farm.owner.email)
    await follow(page, "Add a flock")
    await enter(page, Name="House 1", Day_placed=farm.day(-30), Birds_placed="500")
    await press(page, "Save")
    await go_to(page, "Today")
    await sees(page, "Add a flock Done")
    await follow(page, "Add a product")
    await enter(page, Name="Large eggs", Grade="Large", Unit="tray", Price="7.5")
    await press(page, "Save")
    await sees(page, "Saved.", "$7.50")

    await go_to(page, "Today")
    await follow(page, "Import a spreadsheet")
    file = {"name": "people.csv", "mimeType": "text/csv", "buffer": b"Name,Phone\nAna,1\nBo,2\n"}
    await page.get_by_label("File", exact=True).set_input_files(file)
    await page.get_by_role("button", name="Preview").click()
    await sees(page, "Nothing is saved yet")
    assert (await farm.owner.get("/customers"))["items"] == []
    await page.get_by_role("button", name="Import").click()
    await sees(page, "Imported.")
    assert len((await farm.owner.get("/customers"))["items"]) == 2

    await go_to(page, "Today")
    await follow(page, "Count the eggs")
    await enter(page, Grade="Large", Quantity="10", Unit="tray")
    await press(page, "Save")
    assert await stock(farm) == (300, 0)

    await go_to(page, "Today")
    await follow(page, "Add the people")
    await enter(page, Email=f"sam@{farm.code}.example")
    await page.get_by_label("Worker").check()
    await page.get_by_label("Your password").fill(PASSWORD)
    await press(page, "Add a user")
    first_password = await page.inner_text("pre")
    await press(page, "Sign out")
    await sign_in(page, f"sam@{farm.code}.example", first_password)
    await sees(page, "Choose your own password")


async def test_an_owner_finds_and_undoes_an_assistants_mistake(shop, owner, page):
    await sell(shop, 4)
    tokens = await (await App.register(owner)).connect(tick=["farm:read", "sales:write"])
    assistant = Client(shop.server, tokens["access_token"], "", shop.owner.user_id)
    lines = [{"product": "Large", "quantity": 800}]
    await assistant.write("record_sale", customer="Ana", lines=lines, confirm=True)

    await sign_in(page, shop.owner.email)
    await sees(page, "Owed to you\n$201.00")
    await go_to(page, "Activity")
    if page.viewport_size == PHONE:
        await page.get_by_text("Filter").click()
    await page.get_by_role("combobox", name="Connected app").select_option(index=1)
    await press(page, "Show")
    await expect(page.locator(".events > li")).to_have_count(1)
    await follow(page, "for Ana")
    await follow(page, "Void order")
    await enter(page, Reason="It was 80")
    await press(page, "Void order")
    await sees(page, "Voided.", "It was 80")
    await go_to(page, "Today")
    await sees(page, "Owed to you\n$1.00", "In stock\n896")


async def test_a_salesperson_sells_and_is_paid(shop, page):
    await shop.owner.post("/products", name="Manure", price="4")
    await sign_in(page, (await shop.client("sales")).email)
    await follow(page, "New sale")
    await page.get_by_role("combobox", name="Customer").press_sequentially("an")
    await expect(page.locator("datalist option")).to_have_text(["Ana"])
    await enter(page, Customer="ana", Product="Large, $0.25 / egg", Quantity="2", Unit="tray")
    for product in ("Small, $0.25 / egg", "Manure, $4.00"):
        await page.get_by_role("button", name="Add a line").click()
        await enter(page, Product=product, Quantity="3")
    await page.get_by_role("button", name="Remove").nth(1).click()
    await press(page, "Work out the total")
    await expect(page.locator("output")).to_have_text("$27.00")
    await enter(page, Paid_now="Cash", Amount="10")
    await press(page, "Confirm sale")
    await sees(page, "Sale confirmed.", "Left to pay\n$17.00")

    await follow(page, "Ana")
    await follow(page, "Payment")
    await enter(page, Amount="20", Method="Card")
    await press(page, "Record payment")
    await sees(page, "Ana owes $17.00")
    await page.get_by_label("Keep any extra as credit").check()
    await press(page, "Record payment")
    await sees(page, "Payment recorded.", "In credit\n$3.00")
    await follow(page, "Statement")
    await sees(page, "Closing balance\n-$3.00")
    await go_to(page, "Today")
    await sees(page, "Taken today\n$30.00", "Card $20.00, Cash $10.00")


async def test_a_worker_records_two_collections_and_a_sale(shop, page):
    await place(shop, "House 2")
    await sign_in(page, (await worker_of(shop, shop.flock)).email)
    await expect(page.get_by_text("House 2")).to_have_count(0)
    await follow(page, "House 1")
    await page.get_by_label("Large, full packs").fill("20")
    await page.get_by_label("Large, loose eggs").fill("12")
    await enter(page, Cracked="3", Birds_died="1")
    await sees(page, "Counted 615 eggs")
    await press(page, "Submit entry")
    await sees(page, "Entry submitted.", "61.5%")
    await follow(page, "Add a collection")
    await page.get_by_label("Small, full packs").fill("2")
    await press(page, "Submit entry")
    await sees(page, "Eggs\n675")

    await go_to(page, "Today")
    await expect(page.get_by_text("No entry yet today")).to_have_count(0)
    await follow(page, "New sale")
    await enter(page, Customer="Ana", Product="Large, $0.25 / egg", Quantity="12")
    await press(page, "Save draft")
    await follow(page, "Confirm")
    await press(page, "Confirm order")
    await sees(page, "Sale confirmed.", "Total\n$3.00")
    await expect(page.get_by_text("Left to pay")).to_have_count(0)
    assert await stock(shop) == (1500, 0)


async def test_a_sale_of_two_lines_needs_no_script(shop, new_page):
    page = await new_page(java_script_enabled=False)
    await sign_in(page, shop.owner.email)
    await follow(page, "New sale")
    await enter(page, Customer="Anna", Product="Large, $0.25 / egg", Quantity="4")
    await press(page, "Add a line")
    await enter(page, Product="Large, $0.25 / egg", Quantity="1", Unit="dozen")
    await press(page, "Confirm sale")
    await page.get_by_role("radio", name="Ana").check()
    await press(page, "Confirm sale")
    (order,) = (await shop.owner.get("/sales"))["items"]
    assert (order["customer"], order["total"]["amount"]) == ("Ana", "4.00")
