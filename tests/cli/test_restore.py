"""A restore loses no books and lets nobody back in."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from cluckwork.db.backups import access, restoring
from cluckwork.db.schema import metadata
from cluckwork.identity import users
from tests.support.database import empty_database
from tests.support.farm import Farm, refusal
from tests.support.server import serving

ACCESS = """
    SELECT (SELECT array_agg(u::text ORDER BY id) FROM users u),
           (SELECT array_agg(t::text ORDER BY id) FROM tokens t),
           (SELECT array_agg(f::text ORDER BY id) FROM farms f),
           (SELECT count(*) FROM audit_events WHERE kind = 'user')
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "books.dump"


@pytest.fixture
def elsewhere(postgres_url, monkeypatch):
    @asynccontextmanager
    async def another_database():
        async with empty_database(postgres_url) as url:
            with monkeypatch.context() as patch:
                patch.setenv("CLUCKWORK_DATABASE_URL", url)
                yield url

    return another_database


async def customers(client):
    return [each["name"] for each in (await client.get("/customers"))["items"]]


async def sql(server, statement, **values):
    async with server.db.across_farms() as postgres:
        return await postgres.first(statement, **values)


async def test_over_live_books_access_stays_as_it_is_now(cli, own_server, file, tmp_path):
    farm, suspended = await Farm.open(own_server), await Farm.open(own_server)
    left, signed_out, demoted = [await farm.client("manager") for _ in range(3)]
    await cli("backup", file)
    await farm.owner.post("/customers", name="Since the backup")
    await users.set_disabled(farm.ctx, left.user_id, True)
    await sql(own_server, "DELETE FROM tokens WHERE user_id = :id", id=signed_out.user_id)
    change = "UPDATE users SET role = 'worker', password_hash = 'changed' WHERE id = :id"
    await sql(own_server, change, id=demoted.user_id)
    await cli("farm", "suspend", suspended.code)
    joined = await farm.client("sales")
    enrol = "UPDATE users SET totp_secret = 'enrolled since' WHERE id = :id"
    await sql(own_server, enrol, id=demoted.user_id)
    require = "UPDATE farms SET second_factor_required = true WHERE code = :code"
    await sql(own_server, require, code=suspended.code)
    now = await sql(own_server, ACCESS)
    await own_server.run_jobs("jobs.tidy")

    ran = await cli("restore", file, "--overwrite")
    await own_server.run_jobs("jobs.tidy")  # A server that was left running still has its queue.
    assert await sql(own_server, ACCESS) == now
    assert await customers(farm.owner) == await customers(joined) == []
    for shut_out in (left, signed_out, suspended.owner):
        assert (await refusal(shut_out.get("/customers"))).status == 401

    (replaced,) = (tmp_path / "data/backups").iterdir()
    assert str(replaced) in ran.out
    await cli("restore", replaced, "--overwrite")
    assert await customers(farm.owner) == ["Since the backup"]
    assert await sql(own_server, ACCESS) == now


async def test_into_an_empty_database_secrets_end_unless_kept(cli, own_server, elsewhere, file):
    farm = await Farm.open(own_server)
    left = await farm.client("manager")
    await users.set_disabled(farm.ctx, left.user_id, True)
    await cli("backup", file)
    for options, status in (((), 401), (("--keep-access",), 200)):
        async with elsewhere() as url:
            ran = await cli("restore", file, *options)
            assert farm.owner.email in ran.out
            assert left.email not in ran.out
            async with serving(url) as server:
                owner = replace(farm.owner, server=server)
                assert (await owner.request("GET", "/farm")).status_code == status


async def test_a_spare_copy_does_not_overrule_a_later_backup(cli, own_server, elsewhere, tmp_path):
    farm = await Farm.open(own_server)
    left = await farm.client("manager")
    await cli("backup", tmp_path / "monday")
    await users.set_disabled(farm.ctx, left.user_id, True)
    await cli("backup", tmp_path / "tuesday")
    async with elsewhere() as url:
        await cli("restore", tmp_path / "monday", "--keep-access")
        await cli("restore", tmp_path / "tuesday", "--overwrite", "--keep-access")
        async with serving(url) as server:
            assert (await refusal(replace(left, server=server).get("/farm"))).status == 401


async def test_a_restore_that_cannot_finish_changes_nothing(cli, own_server, file, monkeypatch):
    farm = await Farm.open(own_server)
    await cli("backup", file)
    await sql(own_server, "UPDATE alembic_version SET version_num = '9' || version_num")
    await cli("backup", newer := file.with_name("newer.dump"))
    await sql(own_server, "UPDATE alembic_version SET version_num = substr(version_num, 2)")
    await farm.owner.post("/customers", name="Ana")

    assert "newer Cluckwork" in (await cli("restore", newer, "--overwrite", expect=1)).error
    monkeypatch.setattr(restoring, "apply_missing", lambda sync: sync.exec_driver_sql("SELECT 1/0"))
    assert "Nothing was restored" in (await cli("restore", file, "--overwrite", expect=1)).error
    monkeypatch.setenv("CLUCKWORK_BACKUP_DIR", str(file / "below a file"))
    assert "backed up first" in (await cli("restore", file, "--overwrite", expect=1)).error
    assert await customers(farm.owner) == ["Ana"]


def test_every_table_with_a_secret_is_covered_by_the_rule():
    words = ("secret", "password", "token_hash", "code_hash", "revoked")
    with_secrets = {
        table.name
        for table in metadata.tables.values()
        if any(word in column.name for column in table.c for word in words)
    }
    assert {"users", "tokens"} <= with_secrets <= {each.name for each in access.access_tables()}
