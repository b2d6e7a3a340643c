from dataclasses import replace

import pytest

from cluckwork.db.migrate import count_farms
from tests.guarantees.trade import Trade, everything
from tests.support.database import empty_database
from tests.support.farm import Farm
from tests.support.server import serving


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
        await cli("restore", file, "--keep-access")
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


@pytest.mark.parametrize(
    "command", ["verify", "backup good.dump", "farm list", "user list --farm demo", "backups"]
)
async def test_a_mistyped_folder_is_refused_and_nothing_is_made(
    cli, command, monkeypatch, tmp_path
):
    monkeypatch.delenv("CLUCKWORK_DATABASE_URL")
    monkeypatch.chdir(tmp_path)
    (good := tmp_path / "good.dump").write_text("last week's")
    assert "no farms in" in (await cli(*command.split(), expect=1)).error
    assert list(tmp_path.iterdir()) == [good]
    assert good.read_text() == "last week's"


async def test_a_database_with_no_farms_is_neither_verified_nor_backed_up(
    cli, postgres_url, monkeypatch, tmp_path
):
    async with empty_database(postgres_url) as url:
        monkeypatch.setenv("CLUCKWORK_DATABASE_URL", url)
        for has_tables in (False, True):
            assert "no farms" in (await cli("verify", expect=1)).error
            assert "no farms" in (await cli("backup", tmp_path / "books.dump", expect=1)).error
            assert await count_farms(url) == (0 if has_tables else None)
            await cli("migrate")
    assert list(tmp_path.iterdir()) == []


async def test_a_command_for_the_demos_farm_says_where_that_is(cli, monkeypatch, tmp_path):
    (demo := tmp_path / "data/demo").mkdir(parents=True)
    for _ in ("with books of one's own", "with none"):
        ran = await cli("user", "list", "--farm", "demo", expect=1)
        assert f"CLUCKWORK_DATA_DIR={demo}" in ran.error
        monkeypatch.delenv("CLUCKWORK_DATABASE_URL", raising=False)
