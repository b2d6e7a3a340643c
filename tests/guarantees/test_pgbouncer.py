"""Two servers whose transactions are shuffled over three connections by PgBouncer."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from cluckwork.core.transaction import transaction
from cluckwork.db.database import Database, is_pooled
from cluckwork.identity import users
from tests.guarantees.trade import Trade, everything
from tests.support.database import empty_database
from tests.support.farm import Farm, refusal
from tests.support.postgres import through_pgbouncer
from tests.support.process import served

pytestmark = pytest.mark.installed


@pytest.fixture(scope="module")
async def pooled_url(postgres_url):
    async with empty_database(postgres_url) as url, through_pgbouncer(url, 3) as pooled:
        assert await is_pooled(pooled)
        yield pooled


@pytest.fixture(scope="module")
async def servers(pooled_url):
    """Both start at once, on a database with no schema yet."""
    async with AsyncExitStack() as stack:
        starts = (stack.enter_async_context(served(database_url=pooled_url)) for _ in range(2))
        one, two = await asyncio.gather(*starts)
        one.db = await stack.enter_async_context(Database(pooled_url))
        yield one, two


async def test_keys_revocation_and_isolation_hold_under_load(servers):
    def at_both(client):
        return [replace(client, server=server) for server in servers]

    ours, theirs = [await Trade.open(await Farm.open(servers[0])) for _ in range(2)]
    async with (
        ours.going_on(*[at_both(ours.farm.owner)] * 3),
        theirs.going_on(*[at_both(theirs.farm.owner)] * 3),
    ):
        for _ in range(5):
            await asyncio.gather(ours.after(8), theirs.after(8))
            user = await ours.farm.client("sales")
            for client in at_both(user):
                seen = {each["id"] for each in await everything(client, "/customers")}
                assert seen == {*ours.customers, ours.debtor}
                foreign = client.get(f"/customers/{theirs.customers[0]}")
                assert (await refusal(foreign)).status == 404
            await users.set_disabled(ours.farm.ctx, user.user_id, True)
            for client in at_both(user):
                assert (await refusal(client.get("/customers"))).status == 401
    await ours.check()
    await theirs.check()
    assert ours.retries + theirs.retries == 0


async def test_nothing_is_left_on_a_shared_connection(servers, pooled_url):
    farm = await Farm.open(servers[0])
    async with transaction(farm.ctx) as tx:
        assert len([row async for row in tx.stream("SELECT generate_series(1, 5000)")]) == 5000
    left = """
        SELECT (SELECT count(*) FROM pg_prepared_statements), current_user = session_user,
               coalesce(current_setting('cluckwork.farm', true), '')
    """
    async with Database(pooled_url) as db:
        for _ in range(6):  # PgBouncer hands its connections out in turn.
            assert tuple(await db.look_up(left)) == (0, True, "")
