"""Every wait is bounded, no farm takes the whole pool, and a caller who leaves holds nothing."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from uuid import uuid4

import pytest

from cluckwork.db import database
from cluckwork.db.database import BULK_WRITE, READ, REPORT, WRITE, DatabaseUnavailable
from tests.support.farm import refusal
from tests.support.postgres import connected
from tests.support.process import eventually
from tests.support.server import serving

BUSY = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend'
      AND state <> 'idle' AND pid <> pg_backend_pid()
"""
BLOCKED_BY_US = """
    SELECT count(*) FROM pg_locks
    WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))
"""


@asynccontextmanager
async def holding_up(farm, database_url):
    """Lock a farm's row, so that its new customers wait. Yields a wait for the first of them."""
    async with connected(database_url) as postgres, postgres.transaction():
        await postgres.execute("SELECT FROM farms WHERE code = $1 FOR UPDATE", farm.code)
        yield lambda: eventually(lambda: postgres.fetchval(BLOCKED_BY_US))


@asynccontextmanager
async def whole_pool(db, size=database.DEFAULT_POOL_SIZE):
    async with AsyncExitStack() as held:
        for _ in range(size):
            await held.enter_async_context(db.as_farm(uuid4(), READ))
        yield


@asynccontextmanager
async def all_it_can_get(db, demands):
    """Hold a transaction for each (farm, mode) that is let in. Yields how many were."""
    async with whole_pool(db):
        pass  # Every connection is now open, so only a share can make a demand wait.
    async with AsyncExitStack() as held:
        count = 0
        with pytest.MonkeyPatch.context() as impatient, suppress(DatabaseUnavailable):
            impatient.setattr(database, "POOL_WAIT_SECONDS", 0.3)
            for farm_id, mode in demands:
                await held.enter_async_context(db.as_farm(farm_id, mode))
                count += 1
        yield count


@pytest.mark.parametrize(("mode", "share"), [(READ, 8), (WRITE, 6), (REPORT, 3), (BULK_WRITE, 3)])
async def test_a_busy_farm_leaves_room_for_another(farm, mode, share):
    async with all_it_can_get(farm.server.db, [(uuid4(), mode)] * 20) as count:
        assert count == share
        await farm.owner.post("/customers", name="Ana")
        await farm.owner.tool("read_aging")


async def test_many_farms_heavy_work_leaves_room_for_plain_calls(farm):
    async with all_it_can_get(farm.server.db, [(uuid4(), REPORT) for _ in range(20)]) as count:
        assert count == 8
        await farm.owner.post("/customers", name="Ana")


async def test_the_wait_for_a_connection_ends_in_503(farm, monkeypatch):
    async with whole_pool(farm.server.db):
        with monkeypatch.context() as impatient:
            impatient.setattr(database, "POOL_WAIT_SECONDS", 0.1)
            assert (await refusal(farm.owner.get("/farm"))).status == 503
    await farm.owner.get("/farm")


async def test_the_wait_for_a_lock_ends_in_503(farm, database_url, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.1)
    async with holding_up(farm, database_url), asyncio.timeout(database.STATEMENT_SECONDS - 1):
        assert (await refusal(farm.owner.post("/customers", name="Ana"))).status == 503
    assert (await farm.owner.get("/customers"))["items"] == []


async def test_a_long_statement_is_stopped(server):
    with pytest.raises(DatabaseUnavailable, match="QueryCanceled"):
        async with server.db.as_farm(uuid4(), replace(READ, statement_seconds=0.1)) as driver:
            await driver.execute("SELECT pg_sleep(5)")


async def test_an_error_of_the_callers_own_is_not_blamed_on_the_database(server):
    with pytest.raises(PermissionError):
        async with server.db.as_farm(uuid4(), READ):
            raise PermissionError


async def test_clients_that_leave_hold_no_connection_or_lock(farm, database_url):
    async with serving(database_url, pool_size=3) as server, connected(database_url) as postgres:
        owner = replace(farm.owner, server=server)

        async def idle():
            return not await postgres.fetchval(BUSY)

        for _ in range(2):
            for call in (
                owner.post("/customers", name="Ana"),
                owner.write("save_customers", items=[{"name": uuid4().hex}]),
            ):
                async with holding_up(farm, database_url) as blocked:
                    leaving = asyncio.create_task(call)
                    await blocked()
                    leaving.cancel()
                await eventually(idle)
        async with whole_pool(server.db, 3):
            assert await postgres.fetchval(BUSY) == 3


async def test_a_cancelled_transaction_is_undone_and_frees_its_lock(farm):
    locked = asyncio.Event()

    async def rename():
        async with farm.server.db.as_farm(farm.ctx.farm.id, WRITE) as driver:
            await driver.execute("UPDATE farms SET name = 'Half done'")
            locked.set()
            await asyncio.Future()

    renaming = asyncio.create_task(rename())
    await locked.wait()
    renaming.cancel()
    changed = await farm.owner.patch("/farm", version=1, payment_terms_days=7)
    assert (changed["name"], renaming.cancelled()) == ("Test Farm", True)
