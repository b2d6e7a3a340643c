"""What callers get when the way to Postgres fails, and that the server then mends itself."""

import asyncio
from dataclasses import replace

import asyncpg
import pytest

from cluckwork.db import database
from cluckwork.db.migrate import migrate
from tests.support.database import empty_database
from tests.support.farm import Farm, refusal
from tests.support.postgres import connected, through_network
from tests.support.server import serving

FAIL_AT_COMMIT = """
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
    CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON customers INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION fail()
"""


@pytest.fixture
async def network(database_url):
    async with through_network(database_url) as network:
        yield network


@pytest.fixture
async def remote(network, farm):
    """The farm's owner, at a server that reaches Postgres over `network`."""
    async with serving(network.url) as server:
        yield replace(farm.owner, server=server)


async def add_by_rest(client):
    headers = {"Idempotency-Key": "k"}
    response = await client.request("POST", "/customers", headers, json={"name": "Ana"})
    return response.is_success


async def add_by_tool(client):
    arguments = {"idempotency_key": "k", "items": [{"name": "Ana"}]}
    call = {"name": "cluckwork_save_customers", "arguments": arguments}
    reply = (await client.rpc("tools/call", call)).json()
    return "result" in reply and not reply["result"].get("isError")


async def names(client):
    return [customer["name"] for customer in (await client.get("/customers"))["items"]]


async def probe(client, path):
    return (await client.server.http.get(path)).status_code


async def test_calls_get_503_while_postgres_is_down_and_work_after(network, remote):
    assert await probe(remote, "/readyz") == 200
    network.refusing = True
    network.cut()
    for _ in range(database.DEFAULT_POOL_SIZE + 1):  # No failure may use up a place in the pool.
        response = await remote.request("GET", "/farm")
        assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
    assert (await refusal(remote.tool("get_farm"))).code == "unavailable"
    assert (await probe(remote, "/healthz"), await probe(remote, "/readyz")) == (200, 503)

    network.refusing = False
    await asyncio.gather(*(remote.tool("get_farm") for _ in range(30)))


async def test_a_silent_postgres_is_given_up_on(network, remote, monkeypatch):
    await remote.get("/farm")
    network.flowing.clear()
    with monkeypatch.context() as impatient:
        impatient.setattr(database, "POOL_WAIT_SECONDS", 0.2)
        for _ in ("on the open connection", "on a new one"):
            assert (await refusal(remote.get("/farm"))).status == 503
    network.flowing.set()
    await remote.get("/farm")


async def test_a_postgres_that_falls_silent_in_a_transaction_is_given_up_on(network, remote, farm):
    brief = replace(database.WRITE, transaction_seconds=1)
    with pytest.raises(database.DatabaseUnavailable):
        async with remote.server.db.as_farm(farm.ctx.farm.id, brief):
            network.flowing.clear()
    network.flowing.set()
    await remote.get("/farm")


@pytest.mark.parametrize("add", [add_by_rest, add_by_tool])
async def test_a_lost_reply_to_commit_is_no_success_and_the_retry_writes_nothing(
    network, remote, add
):
    network.lose_reply_to = b"COMMIT\0"
    assert not await add(remote)
    assert await names(remote) == ["Ana"]
    assert await add(remote)
    assert await names(remote) == ["Ana"]


@pytest.mark.parametrize("add", [add_by_rest, add_by_tool])
async def test_a_failure_at_commit_is_no_success_and_leaves_the_key_unused(postgres_url, add):
    async with empty_database(postgres_url) as url:
        await migrate(url)
        async with serving(url) as server, connected(url) as postgres:
            owner = (await Farm.open(server)).owner
            await postgres.execute(FAIL_AT_COMMIT)
            assert not await add(owner)
            assert await names(owner) == []
            await postgres.execute("DROP TRIGGER fail ON customers")
            assert await add(owner)
            assert await names(owner) == ["Ana"]


async def test_a_swallowed_error_is_no_commit(farm):
    with pytest.raises(RuntimeError, match="rolled back"):
        async with farm.server.db.as_farm(farm.ctx.farm.id, database.WRITE) as driver:
            await asyncio.gather(driver.execute("SELECT 1 / 0"), return_exceptions=True)


async def test_a_connection_that_ends_as_it_opens_gives_503(network, remote, monkeypatch):
    async def interrupted(*_, **__):
        raise asyncpg.InternalClientError("another operation is in progress")

    monkeypatch.setattr(asyncpg.Connection, "set_type_codec", interrupted)
    network.cut()
    for _ in range(database.DEFAULT_POOL_SIZE + 1):
        assert await probe(remote, "/readyz") == 503
