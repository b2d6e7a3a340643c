from dataclasses import replace

import pytest

from cluckwork.identity import clients
from tests.support.browser import new_address
from tests.support.oauth import CALLBACK, App, error_of, granted, register, returned


async def test_a_web_app_may_register_every_kind_of_callback_at_once(owner):
    uris = ["cursor://anysphere.cursor-mcp/oauth/callback", CALLBACK, "http://127.0.0.1:33418"]
    uris += ["com.example.app:/done", "http://[::1]/callback?tenant=1"]
    app = await App.register(owner, redirect_uris=uris, application_type="web")
    for uri in uris:
        answer = await app.answer(redirect_uri=uri)
        assert answer.headers["location"].startswith(uri)
        assert await app.works(
            granted(await app.exchange(returned(answer)["code"], redirect_uri=uri))
        )


@pytest.mark.parametrize(
    "uri",
    [
        "javascript:alert(1)",
        "JavaScript://assistant.example/%0aalert(1)",
        " javascript:alert(1)",
        "data:text/html,hello",
        "file:///tmp/callback",
        "http://assistant.example/callback",
        "http://localhost.evil.example/callback",
        "http://evil.example\\@localhost/callback",
        "https://assistant.example@evil.example/",
        "https://assistant.example/callback#part",
        "https://assistant.example/callback\n",
        "https://assistant.example:99999/",
        "https://аssistant.example/",
        "https:assistant.example",
        "https://[broken/",
        "/callback",
    ],
)
async def test_a_dangerous_callback_is_refused(visit, uri):
    reply = await register(await visit(), redirect_uris=[CALLBACK, uri])
    assert error_of(reply) == (400, "invalid_redirect_uri")


async def test_a_loopback_callback_takes_any_port_and_others_match_exactly(owner):
    app = await App.register(owner, redirect_uris=["http://localhost/callback", CALLBACK])
    uri = "http://localhost:51234/callback"
    assert granted(await app.exchange(await app.code(redirect_uri=uri), redirect_uri=uri))
    for other in [
        "http://localhost:51234/other",
        "http://localhost:51234/callback?more=1",
        "http://localhost:51234/callback#part",
        "http://localhost:80@evil.example/callback",
        "http://evil.example\\@localhost/callback",
        "https://assistant.example:8443/callback",
        "https://assistant.example/callback/",
        "https://evil.example/callback",
        None,
    ]:
        for reply in [await app.ask(redirect_uri=other), await app.answer(redirect_uri=other)]:
            assert reply.status_code == 422 and "location" not in reply.headers, other


async def test_grant_types_that_we_lack_are_dropped(visit):
    wanted = ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"]
    reply = await register(await visit(), grant_types=wanted, scope="openid", logo_uri="")
    assert (reply.status_code, reply.json()["grant_types"]) == (201, wanted[:2])


@pytest.mark.parametrize("method", ["none", "client_secret_post", "client_secret_basic", None])
async def test_each_way_of_authenticating_completes_a_flow(owner, method):
    app = await App.register(owner, token_endpoint_auth_method=method)
    basic = {"auth": (app.client_id, app.secret), "client_id": None}
    proof = {"none": {}, "client_secret_post": {"client_secret": app.secret}}.get(method, basic)
    tokens = granted(await app.exchange(await app.code(), **proof))
    assert await app.works(granted(await app.refresh(tokens, **proof)))
    assert (app.secret is None) == (method == "none")


async def test_a_client_with_a_secret_must_show_it(owner):
    app = await App.register(owner, token_endpoint_auth_method="client_secret_post")
    code = await app.code()
    for proof in [{}, {"client_secret": "wrong"}, {"auth": (app.client_id, "wrong")}]:
        assert error_of(await app.exchange(code, **proof)) == (401, "invalid_client")
    assert granted(await app.exchange(code, client_secret=app.secret))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"not json", (400, "invalid_client_metadata")),
        (b"[" * 5000, (400, "invalid_client_metadata")),
        (b'{"client_name": "\\ud800"}', (400, "invalid_client_metadata")),
        (b'{"redirect_uris": []}', (400, "invalid_redirect_uri")),
        (b" " * 20_000, (413, "invalid_request")),
    ],
    ids=["text", "deep", "surrogate", "no callback", "huge"],
)
async def test_a_malformed_registration_gets_an_oauth_error(server, body, expected):
    assert error_of(await server.http.post("/oauth/register", content=body)) == expected


async def test_a_name_is_one_short_line_with_nothing_hidden(visit):
    reply = await register(await visit(), client_name="Barn\u202e\x00\n  Helper " + "x" * 500)
    assert reply.json()["client_name"] == ("Barn Helper " + "x" * 500)[:60]


async def test_registration_is_limited_for_each_address(visit):
    visitor = await visit()
    statuses = [(await register(visitor)).status_code for _ in range(61)]
    assert statuses == [201] * 60 + [429]
    assert (await register(await visit())).status_code == 201


async def test_registration_is_limited_in_all(farm, visit, monkeypatch):
    monkeypatch.setattr(clients, "IN_ALL", replace(clients.IN_ALL, name=farm.code, limit=1))
    visitor = await visit()
    await register(visitor)
    visitor.headers.update(new_address())
    refused = await register(visitor)
    assert refused.status_code == 429 and "retry-after" in refused.headers


async def test_a_client_expires_in_a_day_unless_someone_approves_it(server, app, wait):
    ignored = await App.register(app.visitor)
    tokens = await app.connect()
    wait(days=1)
    assert "not registered here" in (await ignored.ask()).text
    await clients.forget_unapproved(server.db)
    assert not await server.db.look_up(
        "SELECT 1 FROM oauth_clients WHERE id = :id", id=ignored.client_id
    )
    assert granted(await app.refresh(tokens))
