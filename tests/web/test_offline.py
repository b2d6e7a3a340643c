"""The entry form with no signal, in a real browser with its service worker."""

import asyncio

import pytest
from playwright.async_api import expect

from cluckwork.identity import users
from tests.support.browser import press, sign_in
from tests.support.farm import PASSWORD

FORM_IS_KEPT = "async () => (await (await caches.open('pages')).keys()).length === 2"
STORED = """async () => {
  const names = (await caches.keys()).filter((name) => name !== "assets");
  const keys = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return keys.flat().map(({ url }) => new URL(url).pathname.split("/")[1]);
}"""


async def until(page, condition):
    async with asyncio.timeout(15):
        while not await page.evaluate(condition):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@pytest.fixture
async def phone(shop, new_page):
    """A worker's, which has opened Today once and then lost its signal."""
    shop.worker, page = await shop.client("worker"), await new_page(service_workers="allow")
    await sign_in(page, shop.worker.email)
    await until(page, FORM_IS_KEPT)
    await page.context.set_offline(True)
    return page


async def record(page, eggs, day=None):
    await page.goto("/entries/new")
    if day:
        await page.locator("[name=date]").fill(day)
    await page.get_by_label("Large, loose eggs").fill(str(eggs))
    await press(page, "Submit entry")


async def laid(shop):
    """By day, without the entry that the shop starts with."""
    entries = (await shop.owner.get("/daily-entries", date_from=shop.day(-1)))["items"]
    return {each["date"]: each["total_eggs"] for each in entries}


async def signal_returns(page):
    await page.context.set_offline(False)
    await page.evaluate("dispatchEvent(new Event('online'))")


async def test_chromium_would_install_the_site(farm, page):
    await sign_in(page, farm.owner.email)
    devtools = await page.context.new_cdp_session(page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
    for icon in manifest["manifest"]["icons"]:
        assert (await page.request.get(icon["url"])).headers["content-type"] == "image/png"


async def test_entries_wait_in_plain_sight_and_are_sent_once(shop, phone):
    await phone.goto("/stock")
    assert "You can still record eggs" in await phone.inner_text("main")
    await record(phone, 880)
    await record(phone, 870, shop.day(-1))
    await expect(phone.get_by_text("Waiting for a signal")).to_have_count(2)
    assert shop.flock["name"] in await phone.inner_text("#outbox")
    assert await laid(shop) == {}

    await signal_returns(phone)
    await (await phone.context.new_page()).goto("/")
    await expect(phone.get_by_text("has been sent")).to_have_count(2)
    assert await laid(shop) == {shop.day(): 880, shop.day(-1): 870}


async def test_an_entry_whose_reply_was_lost_is_not_stored_twice(shop, phone):
    await record(phone, 880)
    body = await phone.evaluate("""async () => {
      const outbox = await caches.open("outbox");
      const key = (await outbox.keys()).find(({ url }) => url.includes("/entry/"));
      return (await (await outbox.match(key)).json()).body;
    }""")
    cookies = "; ".join(f"{c['name']}={c['value']}" for c in await phone.context.cookies())
    headers = {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}
    arrived = await shop.server.http.post("/entries/new", content=body, headers=headers)
    assert arrived.status_code == 303
    await signal_returns(phone)
    await expect(phone.get_by_text("has been sent")).to_be_visible()
    assert await laid(shop) == {shop.day(): 880}


async def test_a_refusal_comes_back_with_what_was_typed(shop, phone):
    await record(phone, 880, shop.day(-2))  # That day has an entry.
    await signal_returns(phone)
    assert "already" in await press(phone, "See why")
    assert await phone.get_by_label("Large, loose eggs").input_value() == "880"
    await phone.locator("[name=date]").fill(shop.day())
    await press(phone, "Submit entry")
    assert await laid(shop) == {shop.day(): 880}
    assert "entry" not in await phone.evaluate(STORED)


async def test_the_kept_form_offers_the_day_that_it_is_opened_on(shop, phone):
    await phone.clock.set_fixed_time(f"{shop.day(1)}T08:00:00Z")
    await phone.goto("/entries/new")
    await expect(phone.locator("[name=date]")).to_have_value(shop.day(1))


async def test_signing_out_warns_and_leaves_nothing(shop, phone):
    await record(phone, 880, shop.day(-2))
    await signal_returns(phone)
    await expect(phone.get_by_text("needs another look")).to_be_visible()
    warnings = []
    phone.on("dialog", lambda dialog: warnings.append(dialog.message) or dialog.accept())
    await press(phone, "Sign out")
    assert len(warnings) == 1 and "have not been sent" in warnings[0]
    assert await phone.evaluate(STORED) == []


@pytest.mark.parametrize("same_person", [True, False])
async def test_after_a_session_ends_only_the_same_person_gets_what_waits(shop, phone, same_person):
    await record(phone, 880)
    await users.reset_password(shop.ctx, shop.worker.user_id, PASSWORD)
    await signal_returns(phone)
    await phone.goto("/sign-in")
    await sign_in(phone, (shop.worker if same_person else shop.owner).email)
    await until(phone, FORM_IS_KEPT)
    await expect(phone.locator("#outbox .good")).to_have_count(int(same_person))
    assert ("entry" in await phone.evaluate(STORED)) == same_person
    assert await laid(shop) == ({shop.day(): 880} if same_person else {})
