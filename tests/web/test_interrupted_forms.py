"""Forms that meet an ended session, a second tab, a second tap or the Back button."""

import asyncio

import pytest

from cluckwork.identity import users
from tests.support.browser import press, sign_in
from tests.support.farm import PASSWORD
from tests.web.reading import Html, filled

NEW_PASSWORD = "a wholly new password"


async def customers(farm):
    return [each["name"] for each in (await farm.owner.get("/customers"))["items"]]


async def start_a_customer(page, email):
    await page.goto("/customers/new")
    await sign_in(page, email)
    await page.get_by_label("Name", exact=True).fill("Bo & Sons")
    await page.get_by_label("Note").fill("Pays on Fridays.\nRing first.")


async def test_a_form_sent_after_the_session_ended_comes_back(farm, page):
    await start_a_customer(page, farm.owner.email)
    await page.context.clear_cookies()
    assert "has not been saved" in await press(page, "Save")
    await sign_in(page, farm.owner.email)
    assert "this was not saved" in await page.inner_text("main")
    assert await page.get_by_label("Note").input_value() == "Pays on Fridays.\nRing first."
    assert await customers(farm) == []
    assert "Saved." in await press(page, "Save")
    assert await customers(farm) == ["Bo & Sons"]
    await page.goto("/customers/new")
    assert await page.get_by_label("Note").input_value() == ""


async def test_it_outlasts_a_reset_and_the_new_password_that_follows(farm, page):
    await start_a_customer(page, farm.owner.email)
    given = (await users.reset_password(farm.ctx, farm.owner.user_id)).generated_password
    await press(page, "Save")
    await sign_in(page, farm.owner.email, given)
    await page.get_by_label("Current password").fill(given)
    await page.get_by_label("New password").fill(NEW_PASSWORD)
    await page.get_by_label("Repeat it").fill(NEW_PASSWORD)
    await press(page, "Change password")
    assert await page.get_by_label("Name", exact=True).input_value() == "Bo & Sons"


async def test_it_neither_reaches_nor_acts_as_the_next_user(farm, new_farm, page):
    neighbour = await new_farm()
    await start_a_customer(page, farm.owner.email)
    await sign_in(await page.context.new_page(), neighbour.owner.email)
    assert "has not been saved" in await press(page, "Save")
    await sign_in(page, neighbour.owner.email)
    assert await page.get_by_label("Name", exact=True).input_value() == ""
    assert await customers(farm) == await customers(neighbour) == []


async def test_a_restored_form_keeps_its_lines_and_no_password(shop, owner):
    lines = {"product": [shop.large["id"]] * 2, "quantity": ["4", "7"]}
    blanks = {"unit": ["", ""], "unit_price": ["", ""]}
    for path, typed, kept in [
        ("/orders/new", lines | blanks | {"customer": "Ana", "action": "confirm"}, "quantity"),
        ("/settings/tokens/new", {"label": ["Script"], "password": PASSWORD}, "label"),
    ]:
        data = await filled(owner, path, **typed)
        await owner.submit("/sign-out")
        await owner.post(path, data=data)
        await owner.sign_in(shop.owner.email)
        page = await owner.get(path)
        assert (page.status_code, Html(page).fields[kept]) == (200, typed[kept])
        assert "this was not saved" in page.text and PASSWORD not in page.text
    assert (await shop.owner.get("/sales"))["items"] == []


async def test_signing_in_on_a_second_tab_breaks_no_form_on_the_first(farm, page):
    await page.goto("/customers/new")
    second = await page.context.new_page()
    await sign_in(second, farm.owner.email)
    await sign_in(page, farm.owner.email)
    await page.get_by_label("Name", exact=True).fill("Bo")
    await sign_in(second, farm.owner.email)
    assert "Saved." in await press(page, "Save")


async def test_a_double_tap_sends_one_request(farm, page):
    await start_a_customer(page, farm.owner.email)
    sent = await page.evaluate("""() => {
      const taps = [], button = document.querySelector("main button.primary");
      addEventListener("submit", (event) => taps.push(!event.defaultPrevented));
      button.click(); button.click();
      return taps;
    }""")
    assert sent == [True, False]


async def twice(visitor, path, data, together):
    """Each request has the cookies from before the first, as when a browser drops its reply."""
    cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in visitor.cookies.items())}
    taps = [visitor.post(path, data=data, headers=cookies) for _ in range(2)]
    return await asyncio.gather(*taps) if together else [await tap for tap in taps]


@pytest.mark.parametrize("together", [True, False])
async def test_changing_the_password_twice_is_one_success(farm, visit, together):
    owner, path = await visit(farm.owner), "/settings/password"
    new = dict.fromkeys(("new_password", "repeated_password"), NEW_PASSWORD)
    replies = await twice(
        owner, path, await filled(owner, path, password=PASSWORD, **new), together
    )
    assert [reply.headers.get("location") for reply in replies] == ["/?done=password_changed"] * 2
    assert "Your password is changed." in (await owner.get("/?done=password_changed")).text
    events = (await farm.owner.server.db.look_up(COUNT_CHANGES, id=farm.ctx.farm.id))[0]
    assert events == 1


COUNT_CHANGES = "SELECT count(*) FROM audit_events WHERE farm_id = :id AND action LIKE 'password%'"


@pytest.mark.parametrize("together", [True, False])
async def test_an_owner_steps_down_with_a_confirmation_however_often_they_tap(
    farm, visit, together
):
    await farm.client("owner")
    owner, path = await visit(farm.owner), f"/settings/users/{farm.owner.user_id}/role"
    data = await filled(owner, path, password=PASSWORD, role="manager")
    for reply in await twice(owner, path, data, together):
        assert (
            'class="notice good" role="status"' in (await owner.get(reply.headers["location"])).text
        )
    assert (await owner.post(path, data=data | {"form_key": "new"})).status_code == 403


async def test_back_to_a_page_that_answered_a_form_is_no_error(farm, page):
    await start_a_customer(page, farm.owner.email)
    await page.get_by_label("Days to pay").fill("soon")
    assert "must be a whole number" in await press(page, "Save")
    await page.goto("/settings")
    await page.go_back()
    assert await page.inner_text("h1") == "Add a customer"
