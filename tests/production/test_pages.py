"""The day's work in a browser."""

from tests.production.steps import lay, lots, pick, stock, withdraw, worker_of
from tests.support.browser import press, sign_in


async def entry_of(farm):
    (entry,) = (await farm.owner.get("/daily-entries"))["items"]
    return entry


async def follow(page, name):
    await page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


async def test_a_worker_records_a_day_in_two_taps_and_grades_it_later(farm, house, page):
    await farm.owner.post("/supplies", name="Mash", kind="feed", unit="kg")
    await sign_in(page, (await worker_of(farm, house)).email)
    await page.locator("main a[href^='/entries/new']").first.click()
    numbers = {"Not graded, full packs": "31", "Not graded, loose eggs": "12", "Cracked": "9"}
    for label, number in (numbers | {"Mash": "112.5", "Water in litres": "230"}).items():
        await page.get_by_label(label).fill(number)
    assert "942 not graded" in await press(page, "Submit entry")

    await follow(page, "Grade eggs")
    await page.get_by_label("Large, full packs").fill("20")
    await page.get_by_label("The rest are").select_option(label="Medium")
    assert "Grading recorded." in await press(page, "Save grading")

    await follow(page, "Correct")
    await page.get_by_label("Birds died").fill("2")
    await page.get_by_label("Reason").fill("Forgot them")
    await press(page, "Save correction")
    entry = await entry_of(farm)
    assert pick(entry, "total_eggs", "deaths", "water_litres") == (951, 2, 230)
    assert (entry["feed"][0]["quantity"], await stock(farm, "Medium")) == (112.5, (342, 0))


async def test_a_collection_for_a_submitted_day_cannot_be_saved_as_a_draft(farm, house, page):
    await lay(farm, house, 500)
    await sign_in(page, farm.owner.email)
    await page.goto(f"/entries/{(await entry_of(farm))['id']}")
    await follow(page, "Add a collection")
    await page.get_by_label("Large, loose eggs").fill("7")
    assert await page.get_by_role("button", name="Save draft").count() == 0

    # As from a form that was opened before the day was submitted.
    await page.get_by_role("button", name="Submit entry").evaluate("b => b.removeAttribute('name')")
    assert "has no draft" in await press(page, "Submit entry")
    assert await stock(farm) == (500, 0)


async def test_a_draft_of_only_deaths_takes_its_eggs_later(farm, house, page):
    await sign_in(page, farm.owner.email)
    await page.goto("/entries/new")
    await page.get_by_label("Birds died").fill("2")
    await press(page, "Save draft")
    await follow(page, "Edit")
    await page.get_by_label("Large, full packs").fill("30")
    await press(page, "Submit entry")
    assert pick(await entry_of(farm), "status", "total_eggs", "deaths") == ("submitted", 900, 2)


async def test_a_depleted_flock_s_last_day_can_be_recorded(farm, house, page):
    await farm.owner.post(f"/flocks/{house['id']}/deplete")
    await farm.owner.patch(f"/flocks/{house['id']}", depleted_on=farm.day(-20), version=2)
    await sign_in(page, farm.owner.email)
    await page.goto(f"/flocks/{house['id']}")
    await follow(page, "Record eggs")
    await page.get_by_label("Large, full packs").fill("30")
    await press(page, "Submit entry")
    assert (await entry_of(farm))["date"] == farm.day(-20)


async def test_an_owner_shortens_a_withdrawal_and_dumps_the_rest(farm, house, page):
    for days_ago in (2, 1):
        await lay(farm, house, 100 * days_ago, days_ago)
    withdrawal = await withdraw(farm, house, -2, -1)
    await sign_in(page, farm.owner.email)
    await page.goto(f"/withdrawals/{withdrawal['id']}")
    await follow(page, "Correct the dates")
    await page.get_by_label("Last day").fill(farm.day(-2))
    await page.get_by_label("Reason").fill("Misread the label")
    assert "release 100 withheld eggs" in await press(page, "Save")
    await page.get_by_label("Yes, that is right").check()
    await press(page, "Save")

    await page.goto("/stock")
    await follow(page, "Dispose of unsellable eggs")
    await page.get_by_label("All that are withheld").check()
    assert "-200" in await press(page, "Dispose of them")
    assert [lot["eggs"] for lot in await lots(farm)] == [0, 100]
