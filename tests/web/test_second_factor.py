import re
from datetime import timedelta

import pytest

from cluckwork.identity import second_factor, sessions, totp
from cluckwork.identity.authentication import authenticate
from tests.cli.conftest import cli  # noqa: F401
from tests.support.browser import code_for, press, sign_in
from tests.support.farm import PASSWORD
from tests.support.oauth import App, returned
from tests.web.reading import send


@pytest.fixture
async def protected(farm, server):
    """A farm whose owner has a second factor, with its `secret` and `recovery_codes`."""
    farm.secret, ctx = totp.new_secret(), await authenticate(server.db, farm.owner.token, "api")
    farm.recovery_codes = await second_factor.turn_on(ctx, farm.secret, code_for(farm.secret))
    return farm


async def with_code(visitor, farm, code):
    assert "/sign-in/code" in (await visitor.sign_in(farm.owner.email)).headers["location"]
    return await visitor.submit("/sign-in/code", code=code)


async def signed_in(visitor):
    return (await visitor.get("/settings")).status_code == 200


def test_codes_are_those_of_rfc_6238(set_clock):
    set_clock("2005-03-18T01:58:29Z")  # Appendix B, of which six digits are the last six.
    secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
    assert (totp.step_of(secret, "081 804"), totp.step_of(secret, "287082")) == (0x23523EC, None)


async def test_an_owner_requires_it_and_a_worker_sets_it_up_and_uses_it(farm, visit, page):
    worker, owner = await farm.client("worker"), await visit(farm.owner)
    earlier = await visit(worker)
    await send(owner, "/settings/users/two-step", required="true", password=PASSWORD)
    for path in ("/stock", "/oauth/authorize"):
        assert (await earlier.get(path)).headers["location"].startswith("/settings/two-step/new")

    await page.goto("/stock")
    await sign_in(page, worker.email)
    secret = (await page.inner_text("pre")).replace(" ", "")
    for code, answer in [("000000", "not right"), (code_for(secret), "Your recovery codes")]:
        await page.get_by_label("Code from the app").fill(code)
        await page.get_by_label("Your password").fill(PASSWORD)
        assert answer in await press(page, "Turn on")
    assert len(set((await page.inner_text("pre")).split())) == 10
    await page.get_by_role("link", name="I have kept them").click()
    await page.wait_for_url("**/stock")
    assert not await signed_in(earlier)

    await press(page, "Sign out")
    await sign_in(page, worker.email)
    await page.get_by_label("Code").fill(code_for(secret, 1))
    await press(page, "Sign in")
    assert page.url == f"{farm.server.url}/"


async def test_the_password_alone_opens_nothing(protected, visit):
    visitor = await visit()
    await visitor.sign_in(protected.owner.email)
    assert not await signed_in(visitor)
    half = visitor.cookies["cluckwork-code"]
    visitor.cookies["cluckwork"] = half
    assert not await signed_in(visitor)
    as_token = await visitor.get("/api/v1/farm", headers={"Authorization": f"Bearer {half}"})
    assert as_token.status_code == 401


async def test_each_code_works_once(protected, visit):
    for code in (code_for(protected.secret, 1), protected.recovery_codes[0].upper()):
        first, second = await visit(), await visit()
        assert (await with_code(first, protected, code)).status_code == 303
        assert (await with_code(second, protected, code)).status_code == 403
        assert await signed_in(first) and not await signed_in(second)


async def test_guesses_at_a_code_are_limited_across_sign_ins(protected, visit):
    visitor = await visit()
    for _ in range(10):
        assert (await with_code(visitor, protected, "abcdef")).status_code == 403
    assert (await with_code(visitor, protected, code_for(protected.secret, 1))).status_code == 429


async def test_an_older_session_confirms_with_a_code_too(protected, visit, monkeypatch):
    owner, path = await visit(), "/settings/tokens/new"
    await with_code(owner, protected, code_for(protected.secret, 1))
    assert "<pre>" in (await send(owner, path, password=PASSWORD)).text
    monkeypatch.setattr(sessions, "CODE_HOLDS_FOR", timedelta(0))
    asked = await send(owner, path, password=PASSWORD)
    assert (asked.status_code, 'name="code"' in asked.text) == (403, True)
    made = await send(owner, path, password=PASSWORD, code=protected.recovery_codes[0])
    assert "<pre>" in made.text


async def test_new_recovery_codes_replace_the_old_and_it_can_be_turned_off(protected, visit):
    owner, path = await visit(), "/settings/two-step"
    await with_code(owner, protected, protected.recovery_codes[0])
    assert "9 recovery codes left" in (await owner.get(path)).text
    renewed = await send(owner, path, password=PASSWORD, action="renew")
    fresh = re.search(r"<pre>(\S+)", renewed.text)[1]
    assert (await with_code(await visit(), protected, protected.recovery_codes[1])).is_error
    assert not (await with_code(await visit(), protected, fresh)).is_error
    assert (await send(owner, path, password="wrong", action="turn_off")).status_code == 403
    await send(owner, path, password=PASSWORD, action="turn_off")
    assert await signed_in(await visit(protected.owner))


async def test_another_owner_resets_it_and_the_lost_phone_is_signed_out(protected, visit):
    lost_phone, other = await visit(), await visit(await protected.client("owner"))
    await with_code(lost_phone, protected, code_for(protected.secret, 1))
    await send(
        other, f"/settings/users/{protected.owner.user_id}/reset-two-step", password=PASSWORD
    )
    assert not await signed_in(lost_phone)
    assert await signed_in(await visit(protected.owner))
    assert protected.secret not in str(await protected.owner.get("/audit"))


async def test_consent_from_an_older_session_needs_a_code(protected, visit, monkeypatch):
    owner = await visit()
    await with_code(owner, protected, protected.recovery_codes[0])
    monkeypatch.setattr(sessions, "CODE_HOLDS_FOR", timedelta(0))
    app = await App.register(owner)
    assert 'name="code"' in (await app.ask()).text
    assert (await app.answer()).status_code == 403
    consent = {"scope": "farm:read", "password": PASSWORD, "decision": "approve"}
    approved = await owner.submit(app.url(), code=code_for(protected.secret, 1), **consent)
    assert "code" in returned(approved)


async def test_a_mailed_reset_leaves_the_second_factor_in_place(protected, visit, mailbox):
    visitor = await visit()
    await send(visitor, "/sign-in/forgot", email=protected.owner.email)
    await protected.server.run_jobs()
    link = re.search(r"http\S+", mailbox.to(protected.owner.email)[0].get_content())[0]
    reset = await send(visitor, link, new_password=PASSWORD, repeated_password=PASSWORD)
    assert reset.status_code == 303
    await visitor.sign_in(protected.owner.email)
    assert not await signed_in(visitor)


async def test_the_command_line_lets_the_only_owner_back_in(protected, visit, cli):  # noqa: F811
    email, farm = f"new@{protected.code}.example", f"--farm={protected.code}"
    await cli("user", "update", protected.owner.email, farm, f"--new-email={email}")
    await cli("user", "reset-second-factor", email, farm)
    visitor = await visit()
    await visitor.sign_in(email)
    assert await signed_in(visitor)
