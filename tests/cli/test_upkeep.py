from dataclasses import replace

import pytest

from tests.guarantees.trade import Trade, everything
from tests.support.database import empty_database
from tests.support.farm import Farm
from tests.support.server import serving


@pytest.fixture
async def own_server(cli, postgres_url, monkeypatch):
    """A server on a database that no other test has touched, which the commands also use."""
    async with empty_database(postgres_url) as url:
        monkeypatch.setenv("CLUCKWORK_DATABASE_URL", url)
        await cli("migrate")
        async with serving(url) as server:
            yield server


async def test_a_backup_taken_during_writes_restores_to_sound_books(
    cli, own_server, postgres_url, monkeypatch, tmp_path
):
    trade, file = await Trade.open(await Farm.open(own_server)), tmp_path / "books.dump"
    async with trade.going_on(*[[trade.farm.owner]] * 4):
        await trade.after(20)
        before = set(trade.orders)
        await cli("backup", file)
        await trade.after(20)

    async with empty_database(postgres_url) as url:
        monkeypatch.setenv("CLUCKWORK_DATABASE_URL", url)
        await cli("restore", file)
        await cli("verify")
        async with serving(url) as server:
            owner = replace(trade.farm.owner, server=server)
            restored = {order["id"] for order in await everything(owner, "/sales")}
            assert before <= restored < set(trade.orders)

            await owner.post("/customers", name="Since the backup")
            assert "--overwrite" in (await cli("restore", file, expect=1)).error
            assert len(await everything(owner, "/customers")) == 4
            await cli("restore", file, "--overwrite")
            assert len(await everything(owner, "/customers")) == 3


async def test_verify_names_the_farm_whose_books_differ(cli, own_server):
    sound, damaged = await Farm.open(own_server), await Farm.open(own_server)
    await damaged.owner.post("/customers", name="Ana")
    assert sound.code in (await cli("verify")).out
    async with own_server.db.across_farms() as postgres:
        await postgres.execute("UPDATE balances SET paid_minor = 1")
    assert f"{damaged.code}: " in (await cli("verify", expect=1)).out
    await cli("verify", "--farm", damaged.code, expect=1)
    await cli("verify", "--farm", sound.code)
