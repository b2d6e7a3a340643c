"""`serve` backs up by itself, proves that a backup restores, and says when either fails."""

import secrets
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from cluckwork.db.backups import folder, status
from tests.support.database import empty_database
from tests.support.farm import Farm
from tests.support.mail import mail_server
from tests.support.postgres import connected, through_pgbouncer
from tests.support.process import eventually, served


@pytest.fixture
def saved(tmp_path):
    return lambda: folder.listed(tmp_path / "data/backups")


async def scratch_databases(server):
    name = "'cluckwork_restore_check_' || (SELECT oid FROM pg_database WHERE datname = current_database())"  # noqa: E501
    return await server.db.look_up(f"SELECT datname FROM pg_database WHERE datname = {name}")


async def test_serve_takes_and_checks_a_backup_soon_after_starting(
    cli, own_server, tmp_path, saved
):
    await Farm.open(own_server)

    async def checked():
        return (await status.read(own_server.db)).checked_at

    settings = {"data_dir": tmp_path / "data", "automatic_backups": True}
    async with served("serve", "--workers=2", database_url=own_server.db.url, **settings):
        await eventually(checked)
    (only,) = saved()
    assert only.file.suffix == ".dump"
    assert (await status.read(own_server.db)).taken_at == only.taken_at
    assert await scratch_databases(own_server) is None
    assert str(only.file) in (await cli("backups")).out


async def test_a_failure_is_mailed_to_the_owner(cli, own_server, tmp_path):
    farm = await Farm.open(own_server)
    await farm.client("manager")
    (tmp_path / "a file").touch()
    settings = {"backup_dir": tmp_path / "a file/backups", "automatic_backups": True}
    async with mail_server() as inbox:

        async def mailed():
            return inbox.messages

        async with served(database_url=own_server.db.url, smtp_url=inbox.url, **settings) as server:
            await eventually(mailed)
            assert "backup_failed" in server.log
    assert [message["To"] for message in inbox.messages] == [farm.owner.email]
    assert (await status.read(own_server.db)).failure == "not_taken"
    assert "a file" in (await cli("backups", expect=1)).error


async def test_one_backup_a_day_and_a_check_that_can_fail(cli, own_server, saved, set_clock):
    await (await Farm.open(own_server)).owner.post("/customers", name="Ana")

    async def update(moment, paid=0, expect=0):
        async with own_server.db.across_farms() as postgres:
            await postgres.execute("UPDATE balances SET paid_minor = :paid", paid=paid)
        set_clock(f"2030-03-{moment}Z")
        await cli("backups", "--update", expect=expect)
        report = await status.read(own_server.db)
        return len(saved()), report.checked_at and report.checked_at.day, report.failure

    assert await update("01T08:00") == (1, 1, None)
    assert await update("01T20:00") == (1, 1, None)
    assert await update("02T08:00") == (2, 1, None)
    assert await update("08T08:00", paid=1, expect=1) == (3, None, "unsound")
    assert await update("09T08:00") == (4, 9, None)
    assert await scratch_databases(own_server) is None


async def test_a_backup_never_takes_the_last_of_the_disk(cli, own_server, saved, monkeypatch):
    await Farm.open(own_server)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=30_000_000))
    assert "is full" in (await cli("backups", "--update", expect=1)).error
    assert ((await status.read(own_server.db)).failure, saved()) == ("disk_full", [])


async def test_a_user_who_cannot_make_databases_is_checked_on_a_postgres_of_our_own(
    cli, postgres_url, monkeypatch, tmp_path
):
    user = f"plain_{secrets.token_hex(4)}"
    async with connected(postgres_url) as postgres:
        await postgres.execute(f"CREATE USER {user} PASSWORD 'plain'")
        try:
            async with empty_database(postgres_url) as url:
                await postgres.execute(f"ALTER DATABASE {urlsplit(url).path[1:]} OWNER TO {user}")
                account = urlsplit(url).netloc.rpartition("@")[0]
                as_user = url.replace(f"//{account}@", f"//{user}:plain@")
                monkeypatch.setenv("CLUCKWORK_DATABASE_URL", as_user)
                farm = "hill --name=Hill --currency=USD --timezone=UTC --owner=o@hill.example"
                await cli("farm", "create", *farm.split())
                assert "restored and verified" in (await cli("backups", "--update")).out
        finally:
            await postgres.execute(f"DROP USER {user}")
    assert [each.name for each in (tmp_path / "data").iterdir()] == ["backups"]


@pytest.mark.installed
async def test_no_backup_goes_through_a_pooler(cli, own_server, monkeypatch, saved):
    await Farm.open(own_server)
    async with through_pgbouncer(own_server.db.url, 2) as pooled:
        monkeypatch.setenv("CLUCKWORK_DATABASE_URL", pooled)
        assert "BACKUP_DATABASE_URL" in (await cli("backups", "--update", expect=1)).error
        monkeypatch.setenv("CLUCKWORK_BACKUP_DATABASE_URL", own_server.db.url)
        await cli("backups", "--update")
    assert len(saved()) == 1


def test_backups_are_kept_by_day_week_and_month(tmp_path):
    (other := tmp_path / "mine.dump").touch()
    for day in range(546):
        folder.new_file(tmp_path, datetime(2030, 1, 1, tzinfo=UTC) + timedelta(day)).touch()
        folder.prune(tmp_path)
    days = ["06-30", "06-29", "06-28", "06-27", "06-26", "06-25", "06-24"]
    sundays = ["06-22", "06-15", "06-08"]
    months = ["05-31", "04-30", "03-31", "02-28", "01-31", "12-31", "11-30", "10-31", "09-30"]
    kept = [f"{saved.taken_at:%m-%d}" for saved in folder.listed(tmp_path)]
    assert kept == [*days, *sundays, *months, "08-31", "07-31"]
    assert other.exists()
