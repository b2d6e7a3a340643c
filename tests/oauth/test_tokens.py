import asyncio
from dataclasses import replace

import pytest

from cluckwork.db.database import DatabaseUnavailable
from cluckwork.identity import grants
from cluckwork.identity import tokens as token_service
from cluckwork.identity.authentication import secret_hash
from tests.support.oauth import App, bearer, error_of, granted
from tests.support.server import serving

INVALID_GRANT = (400, "invalid_grant")


async def test_the_token_reply_is_complete_and_not_cached(app):
    reply = await app.exchange(await app.code())
    assert reply.headers["cache-control"] == "no-store"
    assert (reply.json()["token_type"], reply.json()["expires_in"]) == ("Bearer", 3600)


async def test_no_secret_is_stored_as_it_was_issued(server, owner):
    app = await App.register(owner, token_endpoint_auth_method="client_secret_post")
    code = await app.code()
    tokens = granted(await app.exchange(code, client_secret=app.secret))
    async with server.db.across_farms() as connection:
        stored = "".join(
            [
                await connection.value(f"SELECT string_agg(t::text, '') FROM {table} t")
                for table in ["tokens", "oauth_grants", "oauth_clients", "audit_events"]
            ]
        )
    assert app.client_id in stored
    for secret in [code, app.secret, tokens["access_token"], tokens["refresh_token"]]:
        assert secret not in stored and secret.encode().hex() not in stored


async def test_an_access_token_lasts_an_hour_and_is_then_swept_away(farm, app, wait):
    wait(hours=-1)
    tokens = await app.connect()
    assert not await app.works(tokens)
    await grants.forget_expired(farm.server.db)
    assert await grants.find(farm.server.db, "access", tokens["access_token"]) is None
    wait(hours=1)
    assert await app.works(granted(await app.refresh(tokens)))


@pytest.mark.parametrize(
    "resource",
    [
        "{}/mcp",
        "{}/mcp/",
        "{}",
        None,
        "{}/mcp?toolsets=sales,costs",
        "{}/mcp/?toolsets=sales%2Ccosts",
    ],
)
async def test_spellings_of_our_resource_are_accepted_as_mcp(server, app, resource):
    resource = resource and resource.format(server.url)
    tokens = granted(await app.exchange(await app.code(resource=resource), resource=resource))
    assert await app.works(granted(await app.refresh(tokens, resource=resource)))


async def test_a_resource_may_have_an_upper_case_host(farm, visit, database_url):
    async with serving(database_url, public_url="http://localhost") as server:
        app = await App.register(await visit(farm.owner, server))
        code = await app.code(resource="HTTP://LOCALHOST:80/mcp")
        assert granted(await app.exchange(code, resource="http://LocalHost/mcp/"))


@pytest.mark.parametrize(
    "resource",
    ["https://evil.example/mcp", "{}/api/v1", "{}/mcp#part", "{}/mcp/more", "mcp", "{}/mcp?a=b"],
)
async def test_a_code_or_refresh_token_cannot_move_to_another_resource(server, app, resource):
    code, resource = await app.code(), resource.format(server.url)
    assert error_of(await app.exchange(code, resource=resource)) == (400, "invalid_target")
    tokens = granted(await app.exchange(code))
    assert error_of(await app.refresh(tokens, resource=resource)) == (400, "invalid_target")


async def test_a_token_works_only_at_the_resource_it_was_granted_for(server, app):
    for_mcp, for_rest = await app.connect(), await app.connect(resource=f"{server.url}/api/v1")
    for_rest = granted(await app.refresh(for_rest))
    assert (await server.http.get("/api/v1/farm", headers=bearer(for_mcp))).status_code == 401
    assert (await server.http.get("/api/v1/farm", headers=bearer(for_rest))).status_code == 200
    assert await app.works(for_mcp) and not await app.works(for_rest)


async def test_a_code_needs_its_verifier_its_callback_and_its_client(app):
    code, other = await app.code(), await App.register(app.visitor)
    assert error_of(await app.exchange(code, code_verifier="x" * 43)) == INVALID_GRANT
    assert error_of(await app.exchange(code, code_verifier=None)) == (400, "invalid_request")
    assert error_of(await app.exchange(code, redirect_uri="https://evil.example")) == INVALID_GRANT
    assert error_of(await app.exchange(code, client_id=other.client_id)) == INVALID_GRANT
    assert granted(await app.exchange(code))


async def test_a_code_lasts_five_minutes(app, wait):
    code = await app.code()
    wait(minutes=5)
    assert error_of(await app.exchange(code)) == INVALID_GRANT


async def test_a_replayed_code_revokes_what_it_issued(app):
    code = await app.code()
    tokens = granted(await app.exchange(code))
    await replace(app, verifier="x" * 43).exchange(code)  # Someone who only saw the URL.
    assert await app.works(tokens)
    assert error_of(await app.exchange(code)) == INVALID_GRANT
    assert not await app.works(tokens)
    assert error_of(await app.refresh(tokens)) == INVALID_GRANT


async def test_a_code_sent_twice_at_once_is_honoured_once(farm, app):
    code, db = await app.code(), farm.server.db
    both_waiting = """SELECT FROM pg_stat_activity WHERE datname = current_database()
                      AND wait_event_type = 'Lock' HAVING count(*) >= 2"""
    async with db.across_farms() as holder:
        await holder.execute(
            "SELECT FROM oauth_grants WHERE farm_id = :id FOR UPDATE", id=farm.ctx.farm.id
        )
        replies = asyncio.gather(app.exchange(code), app.exchange(code))
        while not replies.done() and await db.look_up(both_waiting) is None:
            await asyncio.wait([replies], timeout=0.01)
    assert sorted(reply.status_code for reply in await replies) == [200, 400]


async def test_one_kind_of_secret_does_not_pass_for_another(app):
    code, tokens = await app.code(), await app.connect()
    for secret in [code, tokens["access_token"]]:
        assert error_of(await app.refresh({"refresh_token": secret})) == INVALID_GRANT
    assert not await app.works({"access_token": tokens["refresh_token"]})


async def test_processes_that_refresh_at_once_all_get_tokens_of_one_line(app, wait):
    first = await app.connect()
    replies = [
        granted(each) for each in await asyncio.gather(*(app.refresh(first) for _ in range(6)))
    ]
    assert len({reply["refresh_token"] for reply in replies} - {first["refresh_token"]}) == 1
    wait(minutes=30)
    for reply in replies:
        assert await app.works(reply)
        assert await app.works(granted(await app.refresh(reply)))


async def test_a_process_that_is_two_refreshes_behind_catches_up(app):
    first = await app.connect()
    third = granted(await app.refresh(granted(await app.refresh(first))))
    assert granted(await app.refresh(first))["refresh_token"] == third["refresh_token"]


async def test_a_copied_token_cannot_live_beside_the_apps_own(app, wait):
    first = await app.connect()
    own, copied = granted(await app.refresh(first)), granted(await app.refresh(first))
    wait(minutes=10)
    copied = granted(await app.refresh(copied))
    wait(minutes=10)
    assert error_of(await app.refresh(own)) == INVALID_GRANT
    assert not await app.works(copied)


async def test_reuse_has_a_bound_that_leaves_the_app_connected(app, monkeypatch):
    monkeypatch.setattr(grants, "MAX_REUSES", 2)
    first = await app.connect()
    *served, extra = [await app.refresh(first) for _ in range(4)]
    assert [each.status_code for each in served] == [200] * 3 and error_of(extra) == INVALID_GRANT
    assert granted(await app.refresh(served[0].json()))


async def test_of_several_lines_from_an_older_version_one_survives(farm, app):
    tokens, extra = await app.connect(), {"refresh_token": "cwr_a second line"}
    async with farm.server.db.across_farms() as connection:
        await connection.execute(
            """INSERT INTO oauth_grants
                   (farm_id, id, connection_id, kind, secret_hash, scopes, audience, expires_at)
               SELECT farm_id, gen_random_uuid(), connection_id, kind, :hash, scopes, audience,
                      expires_at
               FROM oauth_grants WHERE farm_id = :id AND kind = 'refresh'""",
            id=farm.ctx.farm.id,
            hash=secret_hash(extra["refresh_token"]),
        )
    assert await app.works(granted(await app.refresh(extra)))
    assert error_of(await app.refresh(tokens)) == INVALID_GRANT


async def test_what_leads_from_a_used_token_to_the_next_is_soon_forgotten(farm, app, wait):
    await app.refresh(await app.connect())
    salts = "SELECT count(successor_salt) FROM oauth_grants WHERE farm_id = :id"
    for minutes, kept in [(4, 1), (2, 0)]:
        wait(minutes=minutes)
        await grants.forget_expired(farm.server.db)
        async with farm.server.db.across_farms() as connection:
            assert await connection.value(salts, id=farm.ctx.farm.id) == kept


async def test_reuse_works_two_minutes_later_and_revokes_after_five(app, wait):
    first = await app.connect()
    second = granted(await app.refresh(first))
    wait(minutes=2)
    third = granted(await app.refresh(first))
    assert await app.works(second) and await app.works(third)
    wait(minutes=3)
    assert error_of(await app.refresh(first)) == INVALID_GRANT
    assert not await app.works(second) and not await app.works(third)
    assert error_of(await app.refresh(third)) == INVALID_GRANT


async def test_a_refresh_keeps_what_the_user_approved_whatever_it_asks(app):
    tokens = await app.connect(tick=["farm:read", "sales:write"])
    for scope in ["farm:read", "farm:manage", "openid offline_access"]:
        tokens = granted(await app.refresh(tokens, scope=scope))
        assert tokens["scope"] == "farm:read sales:write"


async def test_another_client_can_neither_refresh_nor_revoke(app):
    tokens, other = await app.connect(), await App.register(app.visitor)
    assert error_of(await other.refresh(tokens)) == INVALID_GRANT
    await other.post("/oauth/revoke", token=tokens["refresh_token"])
    assert await app.works(tokens)


async def test_a_refresh_that_fails_midway_spends_nothing(app, wait, monkeypatch):
    async def down(*_, **__):
        raise DatabaseUnavailable

    tokens = await app.connect()
    with monkeypatch.context() as patch:
        patch.setattr(token_service, "issue", down)
        assert error_of(await app.refresh(tokens)) == (503, "temporarily_unavailable")
    wait(hours=1)
    assert granted(await app.refresh(tokens))


async def test_revoking_an_access_token_ends_it_and_a_refresh_token_ends_all(app):
    first = await app.connect()
    assert (await app.post("/oauth/revoke", token=first["access_token"])).status_code == 200
    assert not await app.works(first)
    second = granted(await app.refresh(first))
    await app.post("/oauth/revoke", token=second["refresh_token"], token_type_hint="access_token")
    assert not await app.works(second)
    assert error_of(await app.refresh(second)) == INVALID_GRANT
    assert (await app.post("/oauth/revoke", token="never issued")).status_code == 200


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ({}, "unsupported_grant_type"),
        ({"grant_type": 'pass"word\n'}, "unsupported_grant_type"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
        ({"grant_type": "refresh_token"}, "invalid_request"),
        ({"grant_type": "refresh_token", "refresh_token": ["a", "b"]}, "invalid_request"),
        ({"grant_type": "refresh_token", "refresh_token": "\x00é"}, "invalid_grant"),
    ],
)
async def test_a_malformed_token_request_gets_an_oauth_error(visit, form, error):
    app = await App.register(await visit())
    assert error_of(await app.post("/oauth/token", **form)) == (400, error)


@pytest.mark.parametrize("client_id", ["forgotten", "\x00"])
@pytest.mark.parametrize("secret", [None, "a secret"])
async def test_an_unknown_client_gets_a_401_so_that_it_registers_again(visit, client_id, secret):
    app = App(await visit(), client_id)
    reply = await app.refresh({"refresh_token": "old"}, client_secret=secret)
    assert error_of(reply) == (401, "invalid_client")


async def test_token_requests_are_rate_limited(visit, database_url):
    async with serving(database_url, rate_limit="2/hour") as server:
        app = await App.register(await visit(server=server))
        replies = [await app.refresh({"refresh_token": "a guess"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [400, 400, 429]
