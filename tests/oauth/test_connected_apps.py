import asyncio
import re
from dataclasses import replace

import pytest

from cluckwork.core.errors import Forbidden
from cluckwork.identity import connections, farms, users
from cluckwork.identity.authentication import authenticate
from tests.support.farm import PASSWORD
from tests.support.oauth import App, disconnect_paths, error_of, granted


@pytest.fixture
async def manager(farm):
    return await farm.client("manager")


@pytest.fixture
async def managers_app(manager, visit):
    return await App.register(await visit(manager), client_name="Pocket Helper")


async def is_cut_off(app, tokens):
    refreshing = error_of(await app.refresh(tokens))
    return not await app.works(tokens) and refreshing == (400, "invalid_grant")


async def test_users_see_and_disconnect_only_their_own_apps(app, managers_app):
    owners_tokens, managers_tokens = await app.connect(), await managers_app.connect()
    managers, owners = await disconnect_paths(app.visitor)
    assert await disconnect_paths(managers_app.visitor) == [managers]
    assert (await managers_app.visitor.submit(owners)).status_code == 404
    await managers_app.visitor.submit(managers)
    assert await is_cut_off(managers_app, managers_tokens)
    assert await app.works(owners_tokens)
    assert await disconnect_paths(app.visitor) == [owners]


async def test_an_owner_disconnects_anyones_app_on_their_own_farm(
    owner, managers_app, new_farm, visit
):
    tokens, neighbour = await managers_app.connect(), await visit((await new_farm()).owner)
    (path,) = await disconnect_paths(owner)
    assert await disconnect_paths(neighbour) == []
    assert (await neighbour.submit(path)).status_code == 404
    assert await managers_app.works(tokens)
    await owner.submit(path)
    assert await is_cut_off(managers_app, tokens)


async def test_a_new_consent_replaces_the_old_of_that_app_and_user_only(app, managers_app):
    other_app, other_user = (
        await App.register(app.visitor),
        replace(app, visitor=managers_app.visitor),
    )
    others = [(each, await each.connect()) for each in (other_app, other_user)]
    wide = await app.connect(tick=["farm:read", "sales:write"])
    assert "connected this app before" in (await app.ask()).text
    narrow = await replace(app, verifier="v" * 43).connect()
    assert await is_cut_off(app, wide) and await app.works(narrow)
    assert [await each.works(tokens) for each, tokens in others] == [True, True]


@pytest.mark.parametrize("delivered", [0, 1])
async def test_a_double_tap_on_connect_makes_one_connection_with_either_code(app, delivered):
    codes = await asyncio.gather(app.code(), app.code())
    assert await app.works(granted(await app.exchange(codes[delivered])))
    assert len(await disconnect_paths(app.visitor)) == 1


async def test_both_codes_of_a_double_tap_leave_one_line_of_tokens(app):
    first, second = await app.connect(), await app.connect()
    assert await is_cut_off(app, first) and await app.works(second)


async def test_a_double_tap_on_disconnect_succeeds_twice(app, managers_app):
    await app.connect()
    (path,) = await disconnect_paths(app.visitor)
    for _ in range(2):
        after = await app.visitor.get((await app.visitor.submit(path)).headers["location"])
        assert after.status_code == 200 and "Disconnected." in after.text
    assert (await managers_app.visitor.submit(path)).status_code == 404


async def test_the_list_goes_on_over_pages(app):
    for _ in range(3):
        await (await App.register(app.visitor)).connect()
    first = (await app.visitor.get("/settings/apps?limit=2")).text
    rest = (await app.visitor.get("/settings/apps" + re.search(r'\?cursor=[^"]+', first)[0])).text
    assert (first.count("/disconnect"), rest.count("/disconnect")) == (2, 1)


async def test_an_approval_that_the_app_never_took_up_drops_off_the_list(app, wait):
    wait(minutes=-5)
    await app.code()
    assert await disconnect_paths(app.visitor) == []


async def test_the_owners_switch_stops_every_app_until_it_is_back_on(farm, owner, managers_app):
    tokens = await managers_app.connect()
    await owner.submit("/settings/apps/switch", on="false")
    assert await is_cut_off(managers_app, tokens)
    for reply in [await managers_app.ask(), await managers_app.answer()]:
        assert reply.status_code == 403 and "switched off" in reply.text
    assert await farm.owner.tool("get_farm")
    await owner.submit("/settings/apps/switch", on="true")
    assert await managers_app.works(granted(await managers_app.refresh(tokens)))


async def test_only_an_owner_has_the_switch(farm, managers_app):
    visitor = managers_app.visitor
    assert (await visitor.submit("/settings/apps/switch", on="false")).status_code == 403
    with pytest.raises(Forbidden):
        ctx = await authenticate(farm.server.db, visitor.cookies["cluckwork"], "web")
        await connections.switch(ctx, False)


async def test_a_demotion_bites_on_the_next_call(farm, manager, managers_app):
    tokens = await managers_app.connect()
    assert "result" in (await managers_app.call(tokens, "list_customer_balances")).json()
    await users.set_role(farm.ctx, manager.user_id, "worker")
    denied = await managers_app.call(tokens, "list_customer_balances")
    assert denied.json()["error"]["code"] == -32600


async def test_disabling_a_user_cuts_off_their_apps_for_good(farm, manager, managers_app):
    tokens, code = await managers_app.connect(), await managers_app.code()
    await users.set_disabled(farm.ctx, manager.user_id, True)
    assert await is_cut_off(managers_app, tokens)
    await users.set_disabled(farm.ctx, manager.user_id, False)
    assert await is_cut_off(managers_app, tokens)
    assert error_of(await managers_app.exchange(code)) == (400, "invalid_grant")


async def test_changing_a_password_cuts_off_the_users_apps(app):
    tokens, new = await app.connect(), "a wholly new password"
    await app.visitor.submit(
        "/settings/password", password=PASSWORD, new_password=new, repeated_password=new
    )
    assert await is_cut_off(app, tokens)


async def test_suspending_a_farm_cuts_off_its_apps(farm, app):
    tokens = await app.connect()
    await farms.set_suspended(farm.ctx, True)
    assert await is_cut_off(app, tokens)


async def test_audit_events_name_the_app(farm, app):
    tokens = await app.connect(tick=["farm:read", "sales:write"])
    await app.call(tokens, "save_customers", items=[{"name": "Ada"}], idempotency_key="one")
    await app.visitor.submit(*await disconnect_paths(app.visitor))
    async with farm.server.db.across_farms() as connection:
        events = await connection.all(
            "SELECT action, via, coalesce(app_name, after->>'app_name') FROM audit_events "
            "WHERE farm_id = :id AND kind IN ('connection', 'customer') ORDER BY id",
            id=farm.ctx.farm.id,
        )
    assert [tuple(event) for event in events] == [
        ("connected", "web", "Barn Assistant"),
        ("created", "app", "Barn Assistant"),
        ("disconnected", "web", "Barn Assistant"),
    ]
