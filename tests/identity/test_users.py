import asyncio

import pytest

from cluckwork.core.errors import Conflict, Forbidden
from cluckwork.identity import tokens, users
from cluckwork.identity.authentication import authenticate
from tests.support.farm import refusal


async def test_a_demotion_bites_on_the_next_call(farm):
    sales = await farm.client("sales")
    await sales.get("/customers/balances")
    await users.set_role(farm.ctx, sales.user_id, "worker")
    assert (await refusal(sales.get("/customers/balances"))).status == 403


async def test_enabling_a_user_again_revives_no_token(farm):
    sales = await farm.client("sales")
    for disabled in (True, False):
        await users.set_disabled(farm.ctx, sales.user_id, disabled)
        assert (await refusal(sales.get("/farm"))).status == 401


async def test_two_owners_cannot_both_step_down(farm):
    owners = [farm.owner, await farm.client("owner")]
    results = await asyncio.gather(
        *[users.set_role(farm.ctx, owner.user_id, "manager") for owner in owners],
        return_exceptions=True,
    )
    assert {type(result) for result in results} == {users.User, Conflict}


async def test_a_scope_narrows_a_role_and_never_widens_it(farm):
    reader = await farm.token_for(farm.owner.user_id, ["farm:read"])
    assert (await refusal(reader.post("/customers", name="Ben"))).code == "insufficient_scope"
    every_scope = await farm.client("read_only")
    assert (await refusal(every_scope.post("/customers", name="Ben"))).code == "forbidden"


async def test_only_an_owner_makes_a_token_for_someone_else(farm, server):
    manager = await authenticate(server.db, (await farm.client("manager")).token, "api")
    with pytest.raises(Forbidden):
        await tokens.create(manager, tokens.NewToken(user=farm.owner.user_id))


async def test_a_token_ends_when_it_expires(farm, server, set_clock):
    set_clock("2020-01-01T00:00Z")
    issued = await tokens.create(
        farm.ctx, tokens.NewToken(user=farm.owner.user_id, expires_in_days=30)
    )
    reply = await server.http.get(
        "/api/v1/farm", headers={"Authorization": f"Bearer {issued.secret}"}
    )
    assert (reply.status_code, reply.json()["code"]) == (401, "invalid_token")
