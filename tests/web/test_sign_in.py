import asyncio
from datetime import timedelta
from urllib.parse import urlencode

import pytest

from cluckwork.core import clock
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.identity import farms, passwords, users
from cluckwork.identity import sign_in as signing_in
from cluckwork.identity.throttle import network_of
from tests.support.browser import new_address, sign_in
from tests.support.farm import PASSWORD
from tests.support.server import serving

NEW_PASSWORD = "a wholly new password"


@pytest.fixture(autouse=True)
def quick_refusals(monkeypatch):
    monkeypatch.setattr(signing_in, "REFUSAL_SECONDS", 0)


async def signed_in(visitor):
    return (await visitor.get("/settings/apps")).status_code == 200


async def guesses(visitor, emails):
    token = await visitor.csrf_token()
    forms = [{"csrf_token": token, "email": email, "password": "a guess"} for email in emails]
    replies = await asyncio.gather(*(visitor.post("/sign-in", data=form) for form in forms))
    return sorted(reply.status_code for reply in replies)


async def change_password(visitor, current=PASSWORD, new=NEW_PASSWORD, repeated=None):
    return await visitor.submit(
        "/settings/password", password=current, new_password=new, repeated_password=repeated or new
    )


async def test_a_stranger_signs_in_and_lands_where_they_were_going(farm, page):
    await page.goto("/settings/apps?limit=5")
    await sign_in(page, f" {farm.owner.email.upper()} ")
    assert page.url == f"{farm.server.url}/settings/apps?limit=5"


async def test_signing_in_makes_a_new_secret_and_hides_it_from_scripts(farm, visit):
    visitor = await visit()
    await visitor.get("/sign-in")
    before = visitor.cookies["cluckwork-browser"]
    cookie = (await visitor.sign_in(farm.owner.email)).headers["set-cookie"]
    assert before not in cookie and "HttpOnly" in cookie and "SameSite=lax" in cookie


async def test_the_cookie_is_secure_and_host_only_over_https(database_url):
    async with serving(database_url, public_url="https://farm.example") as server:
        page = await server.http.get("/sign-in", headers={"Host": "farm.example"})
    assert page.headers["set-cookie"].startswith("__Host-cluckwork-browser=")
    assert "Secure" in page.headers["set-cookie"]


async def test_every_refusal_of_a_sign_in_reads_the_same(farm, new_farm, visit):
    disabled, suspended = await farm.client("sales"), await new_farm()
    await users.set_disabled(farm.ctx, disabled.user_id, True)
    await farms.set_suspended(suspended.ctx, True)
    visitor, pages = await visit(), set()
    for email, password in [
        (farm.owner.email, "wrong"),
        (f"nobody@{farm.code}.example", PASSWORD),
        (disabled.email, PASSWORD),
        (suspended.owner.email, PASSWORD),
    ]:
        reply = await visitor.sign_in(email, password)
        pages.add((reply.status_code, reply.text.replace(email, "")))
    ((status, html),) = pages
    assert status == 403 and "do not match an account" in html


async def test_an_unknown_email_costs_a_hash_too(farm, visit, monkeypatch):
    hashes = []

    async def hashed(password):
        hashes.append(password)

    monkeypatch.setattr(passwords, "hashed", hashed)
    await (await visit()).sign_in(f"nobody@{farm.code}.example")
    assert len(hashes) == 1


@pytest.mark.parametrize("email", ["", "\x00", "' OR 1=1 --", '"><script>alert(1)</script>'])
async def test_an_odd_email_is_just_wrong(visit, email):
    reply = await (await visit()).sign_in(email, "x\x00y")
    assert reply.status_code == 403 and "<script>" not in reply.text


@pytest.mark.parametrize("name", ["owner", "nobody"])
async def test_ten_guesses_close_the_door_whether_or_not_the_account_exists(farm, visit, name):
    visitor, email = await visit(), f"{name}@{farm.code}.example"
    assert await guesses(visitor, [email] * 13) == [403] * 10 + [429] * 3
    reply = await visitor.sign_in(email)
    assert reply.status_code == 429 and 0 < int(reply.headers["retry-after"]) <= 900


async def test_the_throttle_holds_on_another_worker_and_then_lapses(
    farm, visit, database_url, set_clock
):
    visitor = await visit()
    await guesses(visitor, [farm.owner.email] * 10)
    async with serving(database_url) as other_worker:
        again = await visit(server=other_worker)
        again.headers.update(visitor.headers)
        assert (await again.sign_in(farm.owner.email)).status_code == 429
    assert await signed_in(await visit(farm.owner))  # The farmer, at another address.
    set_clock((clock.now() + timedelta(minutes=15)).isoformat())
    assert (await visitor.sign_in(farm.owner.email)).status_code == 303


async def test_guesses_at_one_email_from_many_addresses_are_limited(farm, visit):
    visitor = await visit()
    for _ in range(5):
        assert await guesses(visitor, [farm.owner.email] * 10) == [403] * 10
        visitor.headers.update(new_address())
    assert await guesses(visitor, [farm.owner.email]) == [429]


async def test_guesses_at_many_emails_from_one_address_are_limited(farm, visit, monkeypatch):
    monkeypatch.setattr(passwords, "hashed", lambda _: asyncio.sleep(0))
    emails = [f"{n}@{farm.code}.example" for n in range(101)]
    assert await guesses(await visit(), emails) == [403] * 100 + [429]


def test_an_ipv6_subscriber_counts_as_one_address():
    assert network_of("2001:db8:1:2::1") == network_of("2001:db8:1:2:ffff::9")
    assert network_of("2001:db8:1:2::1") != network_of("2001:db8:1:3::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("192.0.2.2")


async def test_right_passwords_are_not_counted(farm, visit):
    visitor = await visit()
    for _ in range(11):
        assert (await visitor.sign_in(farm.owner.email)).status_code == 303


async def test_another_farm_cannot_guess_for_free_through_a_namesake(farm, new_farm, visit):
    other, visitor = await new_farm(owner=farm.owner.email), await visit()
    for guess in [*(f"guess number {n}" for n in range(10)), PASSWORD]:
        await users.reset_password(other.ctx, other.owner.user_id, guess)
        reply = await visitor.sign_in(farm.owner.email, guess)
    assert reply.status_code == 303  # With no choice of farm to show that the last one was right.


async def test_someone_with_two_farms_and_two_passwords_is_never_locked_out(farm, new_farm, visit):
    await new_farm(owner=farm.owner.email, password=NEW_PASSWORD)
    visitor = await visit()
    for password in [NEW_PASSWORD] * 12 + [PASSWORD]:
        assert (await visitor.sign_in(farm.owner.email, password)).status_code == 303


async def test_a_reset_ends_the_lock_out(farm, visit, page):
    visitor = await visit()
    await page.set_extra_http_headers({"X-Forwarded-For": visitor.headers["X-Forwarded-For"]})
    await guesses(visitor, [farm.owner.email] * 10)
    await sign_in(page, farm.owner.email)
    assert "Too many wrong passwords" in await page.inner_text("main")
    await users.reset_password(farm.ctx, farm.owner.user_id, NEW_PASSWORD)
    await sign_in(page, farm.owner.email, NEW_PASSWORD)
    assert page.url == f"{farm.server.url}/"


async def test_an_email_on_several_farms_chooses_among_those_its_password_opens(new_farm, visit):
    hill = await new_farm(name="Hill Farm")
    vale = await new_farm(name="Vale Farm", owner=hill.owner.email)
    moor = await new_farm(name="Moor Farm", owner=hill.owner.email, password=NEW_PASSWORD)
    visitor = await visit()
    choice = (await visitor.sign_in(hill.owner.email, farm=moor.code)).text
    assert "Hill Farm" in choice and "Vale Farm" in choice and "Moor Farm" not in choice
    assert not await signed_in(visitor)
    await visitor.sign_in(hill.owner.email, farm=vale.code)
    assert "Vale Farm" in (await visitor.get("/settings/apps")).text


@pytest.mark.parametrize(
    "target",
    ["//evil.example", "/\\evil.example", "/\t/evil.example", "https://evil.example", "/\n", ""],
)
async def test_sign_in_returns_only_to_our_own_pages(farm, visit, target):
    reply = await (await visit()).submit(
        f"/sign-in?{urlencode({'next': target})}", email=farm.owner.email, password=PASSWORD
    )
    assert reply.headers["location"] == "/"


async def test_a_form_needs_the_token_of_its_own_browser(farm, visit):
    visitor, other = await visit(farm.owner), await visit(farm.owner)
    for form in [{}, {"csrf_token": "é"}, {"csrf_token": await other.csrf_token()}]:
        assert (await visitor.post("/sign-out", data=form)).status_code == 403
    assert await signed_in(visitor)


async def test_a_form_from_another_port_or_site_is_refused_even_with_the_token(farm, visit):
    visitor = await visit()
    for source in ["same-site", "cross-site"]:
        visitor.headers["Sec-Fetch-Site"] = source
        assert (await visitor.sign_in(farm.owner.email)).status_code == 403


async def test_a_post_without_the_cookie_does_not_replace_it(visit):
    reply = await (await visit()).post("/sign-in", data={"email": "a"})
    assert reply.status_code == 403 and "set-cookie" not in reply.headers


async def test_pages_cannot_be_framed_cached_or_made_to_load_from_elsewhere(farm, visit):
    visitor = await visit(farm.owner)
    for path in ["/sign-in", "/oauth/authorize", "/settings/apps"]:
        headers = (await visitor.get(path)).headers
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert "default-src 'none'" in headers["content-security-policy"]
        assert (headers["x-frame-options"], headers["cache-control"]) == ("DENY", "no-store")
    assert "form-action 'self'" in headers["content-security-policy"]


async def test_a_huge_or_broken_form_is_refused_as_a_page(visit):
    visitor = await visit()
    huge = await visitor.submit("/sign-in", email="x" * 1_100_000)
    broken = await visitor.post("/sign-in", headers={"Content-Type": "multipart/form-data"})
    assert (huge.status_code, broken.status_code) == (413, 422)
    assert "<h1>" in huge.text and "<h1>" in broken.text


async def test_a_down_database_is_a_page(server, visit, monkeypatch):
    async def down(*_, **__):
        raise DatabaseUnavailable

    monkeypatch.setattr(server.db, "look_up", down)
    reply = await (await visit()).get("/settings/apps")
    assert reply.status_code == 503 and "<h1>" in reply.text and "retry-after" in reply.headers


async def test_signing_out_ends_the_session_on_the_server(farm, visit):
    visitor, thief = await visit(farm.owner), await visit()
    thief.cookies.update(visitor.cookies)
    assert await signed_in(thief)
    await visitor.submit("/sign-out")
    assert not await signed_in(thief)


async def test_a_session_lasts_two_weeks(farm, visit, set_clock):
    set_clock((clock.now() - timedelta(days=14)).isoformat())
    assert not await signed_in(await visit(farm.owner))


async def test_sessions_and_bearer_tokens_do_not_stand_in_for_each_other(farm, visit):
    visitor, holder = await visit(farm.owner), await visit()
    session = {"Authorization": f"Bearer {visitor.cookies['cluckwork']}"}
    assert (await visitor.get("/api/v1/farm", headers=session)).status_code == 401
    holder.headers.update(farm.owner.headers | {"Cookie": f"cluckwork={farm.owner.token}"})
    assert not await signed_in(holder)


async def test_a_generated_password_must_be_changed_first(farm, visit):
    made = await users.create(farm.ctx, users.NewUser(email=f"a@{farm.code}.example", role="sales"))
    visitor = await visit()
    await visitor.sign_in(made.user.email, made.generated_password)
    detour = (await visitor.get("/settings/apps")).headers["location"]
    assert detour == "/settings/password?next=%2Fsettings%2Fapps"
    same = await change_password(visitor, made.generated_password, made.generated_password)
    assert same.status_code == 422
    await change_password(visitor, made.generated_password)
    assert await signed_in(visitor)


async def test_changing_a_password_ends_every_other_session(farm, visit):
    visitor, elsewhere = await visit(farm.owner), await visit(farm.owner)
    assert (await change_password(visitor, current="wrong")).status_code == 403
    assert (await change_password(visitor, new="short")).status_code == 422
    assert (await change_password(visitor, repeated="a mistyped password")).status_code == 422
    assert await signed_in(elsewhere)
    assert (await change_password(visitor)).status_code == 303
    assert await signed_in(visitor) and not await signed_in(elsewhere)
    assert (await elsewhere.sign_in(farm.owner.email)).status_code == 403
    assert (await elsewhere.sign_in(farm.owner.email, NEW_PASSWORD)).status_code == 303


async def test_an_open_session_cannot_guess_the_password(farm, visit):
    visitor = await visit(farm.owner)
    for _ in range(10):
        await change_password(visitor, current="a guess")
    assert (await change_password(visitor)).status_code == 429


async def test_a_reset_during_sign_in_leaves_no_session(farm, visit, monkeypatch):
    async def matches_then_reset(*_):
        await users.reset_password(farm.ctx, farm.owner.user_id, NEW_PASSWORD)
        return True

    monkeypatch.setattr(passwords, "matches", matches_then_reset)
    assert (await (await visit()).sign_in(farm.owner.email)).status_code == 403


async def test_an_unknown_address_is_a_page_for_a_browser_and_a_problem_for_a_program(server):
    page = await server.http.get("/nowhere", headers={"Accept": "text/html,*/*"})
    assert (page.status_code, page.headers["x-frame-options"]) == (404, "DENY")
    assert "No such page." in page.text
    assert (await server.http.get("/nowhere")).json()["code"] == "not_found"
