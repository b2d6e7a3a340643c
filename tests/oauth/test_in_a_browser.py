import pytest

from cluckwork.identity import users
from tests.oauth.app_site import app_site, approve
from tests.support.browser import sign_in
from tests.support.farm import PASSWORD
from tests.support.oauth import App


@pytest.fixture
async def local_app(visit):
    return await App.register(await visit(), redirect_uris=["http://127.0.0.1/callback"])


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_callback_may_redirect_again_to_another_port_or_scheme(
    farm, new_page, local_app, tls, scheme
):
    page = await new_page(ignore_https_errors=True)
    with app_site(tls=tls.server if scheme == "https" else None) as last:
        with app_site(onward=f"{last.url}/done") as first:
            await approve(
                page, local_app.url(redirect_uri=f"{first.url}/callback"), farm.owner.email
            )
        assert page.url == f"{last.url}/done"
    assert "code=" in first.visits.get_nowait().path


async def test_a_faulty_request_reaches_the_app_straight_from_sign_in(farm, page, local_app):
    with app_site() as site:
        await page.goto(local_app.url(redirect_uri=f"{site.url}/callback", response_type="token"))
        await sign_in(page, farm.owner.email)
    assert page.url.startswith(f"{site.url}/callback?error=unsupported_response_type")


async def test_a_new_user_sets_a_password_on_the_way_to_consent_and_may_cancel(
    farm, page, local_app
):
    made = await users.create(farm.ctx, users.NewUser(email=f"a@{farm.code}.example", role="sales"))
    with app_site() as site:
        await page.goto(local_app.url(redirect_uri=f"{site.url}/callback"))
        await sign_in(page, made.user.email, made.generated_password)
        await page.get_by_label("Current password").fill(made.generated_password)
        await page.get_by_label("New password").fill(PASSWORD)
        await page.get_by_label("Repeat it").fill(PASSWORD)
        await page.get_by_role("button", name="Change password").click()
        await page.get_by_role("button", name="Cancel").click()
        await page.wait_for_url(f"{site.url}/callback?error=access_denied*")


async def test_switching_accounts_comes_back_to_the_same_consent(farm, page, app):
    await page.goto(app.url())
    await sign_in(page, farm.owner.email)
    await page.get_by_role("button", name="Use another account").click()
    await page.wait_for_url("**/sign-in?*")
    await sign_in(page, (await farm.client("worker")).email)
    assert "act as you, Worker" in await page.inner_text("main")


async def test_a_page_on_another_origin_can_discover_register_and_ask_for_tokens(server, page):
    script = """async (url) => {
        const version = { "MCP-Protocol-Version": "2025-11-25" };
        const call = async (to, options) => (await fetch(to, options)).json();
        const where = `${url}/.well-known/oauth-authorization-server`;
        const found = await call(where, { headers: version });
        const client = await call(found.registration_endpoint, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ redirect_uris: [location.href] }),
        });
        const basic = btoa(`${client.client_id}:${client.client_secret}`);
        const refused = await call(found.token_endpoint, {
            method: "POST",
            headers: { Authorization: `Basic ${basic}` },
            body: new URLSearchParams({ grant_type: "refresh_token", refresh_token: "none" }),
        });
        const withCookies = await call(where, { credentials: "include" }).catch(() => "blocked");
        return [refused.error, withCookies];
    }"""
    with app_site() as site:
        await page.goto(site.url)
        assert await page.evaluate(script, server.url) == ["invalid_grant", "blocked"]


async def test_a_long_name_does_not_push_anything_off_a_phones_screen(farm, page, owner):
    app = await App.register(owner, client_name="W" * 200)
    await app.connect()
    await sign_in(page, farm.owner.email)
    for path in [app.url(), "/settings/apps"]:
        await page.goto(path)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
