import re

import pytest

from cluckwork.identity import passwords, users
from tests.support.farm import PASSWORD
from tests.support.oauth import App, disconnect_paths, granted, returned

READ, ENTRIES, SALES, MANAGE = "farm:read", "daily-entries:write", "sales:write", "farm:manage"
DETAILS, COSTS = "details:read", ["costs:read", "costs:write"]


def boxes(page):
    found = re.findall(r'name="scope" value="([^"]+)"( checked)?', page.text)
    return {name: bool(checked) for name, checked in found}


async def test_consent_names_the_app_the_farm_and_where_it_returns(app):
    text = re.sub(r"<[^>]+>", "", (await app.ask()).text)
    assert "Connect Barn Assistant to Test Farm?" in text
    assert "You will go back to assistant.example." in text
    assert "will act as you" in text and "can never do more than you" in text


@pytest.mark.parametrize("uri", ["http://localhost:7777/done", "helper://assistant.example/done"])
async def test_consent_warns_of_a_callback_that_any_local_program_could_hold(owner, uri):
    app = await App.register(owner, redirect_uris=[uri])
    assert "a program on this device" in (await app.ask(redirect_uri=uri)).text


async def test_markup_in_an_apps_name_stays_text(owner):
    app = await App.register(owner, client_name="<b>Bold</b>")
    await app.connect()
    for page in [await app.ask(), await owner.get("/settings/apps")]:
        assert "&lt;b&gt;Bold" in page.text and "<b>" not in page.text


@pytest.mark.parametrize(
    ("role", "offered"),
    [
        ("owner", [READ, ENTRIES, SALES, MANAGE, *COSTS]),
        ("manager", [READ, ENTRIES, SALES, MANAGE, *COSTS]),
        ("sales", [READ, SALES]),
        ("worker", [READ, ENTRIES, SALES]),
        ("read_only", [READ]),
    ],
)
async def test_a_role_is_offered_what_it_can_use_and_manage_is_never_ticked(
    farm, visit, role, offered
):
    app = await App.register(await visit(await farm.client(role)))
    page = await app.ask(scope=f"{SALES} {MANAGE}")
    assert boxes(page) == {name: name in (READ, SALES) for name in [*offered, DETAILS]}


@pytest.mark.parametrize("scope", ["openid email profile", "offline_access", "", None])
async def test_scopes_that_we_lack_reach_consent_and_the_reply_says_what_was_granted(app, scope):
    assert [name for name, ticked in boxes(await app.ask(scope=scope)).items() if ticked] == [READ]
    assert (await app.connect(scope=scope))["scope"] == READ


async def test_write_scopes_can_be_ticked_though_the_app_asked_only_to_read(app):
    tokens = await app.connect(scope=READ, tick=[READ, SALES])
    assert tokens["scope"] == f"{READ} {SALES}"
    farm = (await app.call(tokens)).json()["result"]["structuredContent"]
    assert farm["scopes"] == [READ, SALES]


async def test_typed_text_is_explained_and_never_ticked_for_the_user(app):
    page = await app.ask(scope=f"{READ} details:read")
    assert boxes(page)["details:read"] is False and "hide instructions" in page.text


async def test_consent_says_that_some_apps_keep_their_first_tools(app):
    assert "list of tools from their first connection" in (await app.ask()).text


async def test_stepping_up_keeps_what_the_app_holds(app):
    held = {READ, MANAGE, "details:read"}
    refused = await app.call(await app.connect(tick=held), "record_payment")
    asked = re.search(r'scope="([^"]+)"', refused.headers["WWW-Authenticate"])[1]
    assert set(asked.split()) == held | {SALES}
    page = await app.ask(scope=asked)
    assert {name for name, ticked in boxes(page).items() if ticked} == held | {SALES}


async def test_an_unticked_scope_is_not_granted(app):
    assert (await app.connect(scope=f"{READ} {SALES}", tick=[READ]))["scope"] == READ


async def test_a_scope_that_was_not_offered_cannot_be_posted(farm, visit):
    app = await App.register(await visit(await farm.client("sales")))
    for tick, status in [([READ, MANAGE], 403), (["everything"], 403), ([], 422)]:
        assert (await app.answer(tick=tick)).status_code == status
    assert await disconnect_paths(app.visitor) == []


@pytest.mark.parametrize("password", ["", "not the password"])
async def test_approval_needs_the_password_and_a_mistake_keeps_the_ticks(app, password):
    page = await app.answer(password=password, tick=[READ, SALES])
    assert page.status_code == 403 and "not your password" in page.text
    assert [name for name, ticked in boxes(page).items() if ticked] == [READ, SALES]
    assert await disconnect_paths(app.visitor) == []


async def test_approval_needs_the_csrf_token(app):
    form = {"decision": "approve", "scope": READ, "password": PASSWORD}
    assert (await app.visitor.post(app.url(), data=form)).status_code == 403


async def test_an_earlier_approval_does_not_skip_consent(app):
    await app.connect()
    assert (await app.ask(prompt="none")).status_code == 200


async def test_a_reset_during_approval_leaves_no_connection(farm, app, monkeypatch):
    async def matches_then_reset(*_):
        await users.reset_password(farm.ctx, farm.owner.user_id)
        return True

    monkeypatch.setattr(passwords, "matches", matches_then_reset)
    assert (await app.answer()).status_code == 403


async def test_both_answers_carry_the_state_and_the_issuer(server, app):
    approved = returned(await app.answer())
    denied = returned(await app.answer(decision="deny", password=""))
    assert (approved["state"], approved["iss"]) == ("a b&c", server.url)
    assert (denied["state"], denied["iss"]) == ("a b&c", server.url)
    assert denied["error"] == "access_denied" and "code" not in denied


async def test_an_app_with_one_callback_may_leave_it_out(app):
    assert granted(await app.exchange(await app.code(redirect_uri=None), redirect_uri=None))


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"code_challenge": None, "code_challenge_method": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://evil.example/mcp"}, "invalid_target"),
    ],
)
async def test_a_faulty_request_goes_back_to_the_app_with_no_code(server, owner, fault, error):
    app = await App.register(owner, token_endpoint_auth_method="client_secret_post")
    for reply in [await app.ask(**fault), await app.answer(**fault)]:
        sent = returned(reply)
        assert (sent["error"], sent["state"], sent["iss"]) == (error, "a b&c", server.url)
        assert "code" not in sent


@pytest.mark.parametrize("client_id", [None, "unknown", "\x00", ["one", "two"]])
async def test_an_unknown_app_gets_a_page_and_no_redirect(app, client_id):
    reply = await app.ask(client_id=client_id)
    assert reply.status_code == 422 and "add it again" in reply.text


async def test_a_stranger_is_sent_to_sign_in_and_nowhere_else(visit):
    app = await App.register(await visit())
    reply = await app.ask(response_type="token")
    assert reply.headers["location"].startswith("/sign-in?next=%2Foauth%2Fauthorize")


async def test_a_generated_password_cannot_approve_an_app(farm, visit):
    made = await users.create(farm.ctx, users.NewUser(email=f"a@{farm.code}.example", role="sales"))
    app = await App.register(await visit())
    await app.visitor.sign_in(made.user.email, made.generated_password)
    reply = await app.answer(password=made.generated_password)
    assert reply.headers["location"].partition("?")[0] == "/settings/password"
