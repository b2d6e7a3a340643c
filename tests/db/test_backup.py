import asyncio
import fcntl
import os
import shutil
import stat
import subprocess
from uuid import uuid4

import asyncpg
import pytest

from cluckwork.db.backups.archive import Archive
from cluckwork.db.backups.restoring import lock_tables, replace_tables
from cluckwork.db.backups.taking import backup
from cluckwork.db.local import PostgresError, local_postgres
from cluckwork.db.local.clients import find_clients, split_password
from tests.support.postgres import connected

SCHEMA = """
CREATE TABLE alembic_version (version_num text PRIMARY KEY);
INSERT INTO alembic_version VALUES ('first');
CREATE TYPE size AS ENUM ('small', 'large');
CREATE FUNCTION current_farm() RETURNS int STABLE RETURN current_setting('app.farm')::int;
CREATE TABLE farms (id int PRIMARY KEY, name text, sold int DEFAULT 0);
CREATE TABLE sales (
    id int GENERATED ALWAYS AS IDENTITY, farm_id int REFERENCES farms, size size, note text
);
ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_farm ON sales USING (farm_id = current_farm());
GRANT SELECT, INSERT ON sales TO pg_database_owner;
GRANT SELECT, UPDATE (sold) ON farms TO pg_database_owner;
"""
NOTE = "مزرعة 🥚\n\\.\nSET transaction_timeout = 0;\nCOMMIT; :'tables'"
BOOKS = f"""
INSERT INTO farms VALUES (1, 'Hilltop', 1), (2, 'Brook', 1);
INSERT INTO sales (farm_id, size, note) VALUES (1, 'large', $${NOTE}$$), (2, 'small', '');
"""
FARM_NAMES = "SELECT array_agg(name ORDER BY id) FROM farms"
TABLES = "SELECT array_agg(tablename ORDER BY 1) FROM pg_tables WHERE schemaname = 'public'"


async def execute(url, sql):
    async with connected(url) as connection:
        await connection.execute(sql)


async def ask(url, sql):
    async with connected(url) as connection:
        return await connection.fetchval(sql)


async def restore(url, file, data_dir, *, overwrite):
    """The part of a restore that knows nothing of Cluckwork's own schema."""
    archive = Archive(file, data_dir)
    async with connected(url) as connection, connection.transaction():
        await lock_tables(connection, archive, overwrite=overwrite)
        await replace_tables(connection, archive)


async def new_database(server, sql=""):
    """Make a database under a new user of its own, who is no superuser."""
    name = f"u{uuid4().hex}"
    await execute(server, f"CREATE USER {name}")
    await execute(server, f"CREATE DATABASE {name} OWNER {name}")
    url = server.replace("cluckwork@/cluckwork", f"{name}@/{name}")
    if sql:
        await execute(url, sql)
    return url


async def assert_holds_the_books(url):
    assert await ask(url, FARM_NAMES) == ["Hilltop", "Brook"]
    assert sorted(await ask(url, TABLES)) == ["alembic_version", "farms", "sales"]
    async with connected(url) as connection:
        await connection.execute("SET ROLE pg_database_owner; SET app.farm = 1")
        assert await connection.fetchval("SELECT array_agg(note) FROM sales") == [NOTE]
        assert await connection.fetchval("INSERT INTO sales (farm_id) VALUES (1) RETURNING id") == 3
        await connection.execute("UPDATE farms SET sold = 2")
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await connection.execute("DELETE FROM sales")


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup data")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def server(data_dir):
    with local_postgres(data_dir) as url:
        yield url


@pytest.fixture(scope="module")
async def source(server):
    return await new_database(server, SCHEMA + BOOKS)


@pytest.fixture(scope="module")
def saved(source, data_dir):
    backup(source, data_dir / "books.dump", data_dir)
    return data_dir / "books.dump"


def test_a_backup_is_private_and_replaces_the_last(source, data_dir, tmp_path):
    file = tmp_path / "-books.dump"
    file.write_text("last week's")
    file.chmod(0o644)
    backup(source, file, data_dir)
    assert file.read_bytes().startswith(b"PGDMP")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [file]


async def test_a_failed_backup_keeps_the_last(server, data_dir, tmp_path):
    unreadable = await new_database(server, SCHEMA + "ALTER TABLE sales FORCE ROW LEVEL SECURITY")
    failures = {
        server.replace("/cluckwork?", "/missing?"): "does not exist",
        await new_database(server): "no Cluckwork tables",
        await new_database(server, SCHEMA): "no farms",
        unreadable: "row-level security",
    }
    file = tmp_path / "books.dump"
    file.write_text("last week's")
    for url, cause in failures.items():
        with pytest.raises(PostgresError, match=cause):
            backup(url, file, data_dir)
        assert file.read_text() == "last week's"
        assert list(tmp_path.iterdir()) == [file]


def test_a_killed_backups_draft_goes_and_a_running_ones_stays(source, data_dir, tmp_path):
    killed, running = tmp_path / ".cluckwork-backup-a", tmp_path / ".cluckwork-backup-b"
    for draft in (killed, running):
        draft.mkdir()
        (draft / "draft").write_text("half")
    held = os.open(running, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    backup(source, tmp_path / "books.dump", data_dir)
    os.close(held)
    assert set(tmp_path.iterdir()) == {running, tmp_path / "books.dump"}


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/file", "Cannot write")])
def test_a_backup_needs_somewhere_to_go(source, data_dir, tmp_path, name, cause):
    with pytest.raises(PostgresError, match=cause):
        backup(source, tmp_path / name, data_dir)


@pytest.mark.parametrize(
    "before",
    [
        pytest.param("", id="empty"),
        pytest.param(SCHEMA, id="migrated"),
        pytest.param(SCHEMA + "CREATE TABLE newer (id serial, size size)", id="newer"),
        pytest.param("DROP SCHEMA public", id="no schema"),
        pytest.param("DROP SCHEMA public; CREATE SCHEMA public", id="closed schema"),
    ],
)
async def test_restore_fills_a_database_with_no_farms(server, saved, data_dir, before):
    url = await new_database(server, before)
    await restore(url, saved, data_dir, overwrite=False)
    await assert_holds_the_books(url)


@pytest.mark.parametrize(
    ("before", "table"),
    [
        (SCHEMA + "INSERT INTO farms VALUES (9, 'Mine')", "farms"),
        ("CREATE TABLE recipes AS SELECT 'omelette'; CREATE VIEW menu AS TABLE recipes", "recipes"),
    ],
    ids=["a farm", "another program's table"],
)
async def test_restore_replaces_data_only_when_told_to(server, saved, data_dir, before, table):
    url = await new_database(server, before)
    with pytest.raises(asyncpg.RaiseError, match=f"in {table}.*--overwrite"):
        await restore(url, saved, data_dir, overwrite=False)
    assert await ask(url, f"SELECT count(*) FROM {table}") == 1
    await restore(url, saved, data_dir, overwrite=True)
    await assert_holds_the_books(url)


async def test_restore_leaves_other_schemas_alone(server, saved, data_dir):
    url = await new_database(server, "CREATE SCHEMA bi; CREATE TABLE bi.chart AS SELECT 7 AS n")
    await restore(url, saved, data_dir, overwrite=True)
    assert await ask(url, "SELECT n FROM bi.chart") == 7


async def test_a_grant_is_restored_if_its_role_exists(server, data_dir, tmp_path):
    await execute(server, "CREATE ROLE stays; CREATE ROLE goes")
    url = await new_database(server, SCHEMA + BOOKS + "GRANT SELECT ON farms TO goes, stays")
    backup(url, tmp_path / "books", data_dir)
    await execute(url, "REVOKE ALL ON farms FROM goes")
    await execute(server, "DROP ROLE goes")
    await restore(url, tmp_path / "books", data_dir, overwrite=True)
    await assert_holds_the_books(url)
    assert await ask(url, "SELECT has_table_privilege('stays', 'farms', 'SELECT')")


async def test_a_bad_file_changes_nothing(server, saved, data_dir, tmp_path):
    other = await new_database(server, "CREATE TABLE recipes ()")
    pg_dump = find_clients(int(await ask(other, "SHOW server_version_num")) // 10_000, data_dir)
    dump = await asyncio.to_thread(subprocess.check_output, [pg_dump / "pg_dump", "-Fc", other])
    whole = saved.read_bytes()
    files = {
        b"": "not a Cluckwork backup",
        b"DROP TABLE farms;": "not a Cluckwork backup",
        dump: "not a Cluckwork backup",
        whole[:200]: "damaged",
        whole[:-20]: "damaged",
        whole[:-30] + bytes(10) + whole[-20:]: "damaged",
    }
    url = await new_database(server, SCHEMA + "INSERT INTO farms VALUES (9, 'Mine')")
    with pytest.raises(PostgresError, match="Cannot read"):
        await restore(url, tmp_path / "bad", data_dir, overwrite=True)
    for content, cause in files.items():
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(PostgresError, match=cause):
            await restore(url, tmp_path / "bad", data_dir, overwrite=True)
        assert await ask(url, FARM_NAMES) == ["Mine"]


async def test_backup_and_restore_work_during_writes(server, data_dir, tmp_path):
    url = await new_database(server, SCHEMA + BOOKS)
    done = asyncio.Event()

    async def sell(farm):
        async with connected(url) as connection:
            while not done.is_set():
                async with connection.transaction():
                    await connection.execute(f"INSERT INTO sales (farm_id) VALUES ({farm})")
                    await connection.execute(f"UPDATE farms SET sold = sold + 1 WHERE id = {farm}")

    copy = await new_database(server)
    file = tmp_path / "books"
    sellers = asyncio.gather(sell(1), sell(2))
    try:
        await asyncio.to_thread(backup, url, file, data_dir)
        await restore(url, file, data_dir, overwrite=True)
    finally:
        done.set()
        await sellers
    await restore(copy, file, data_dir, overwrite=False)
    for books in (url, copy):
        sold = await ask(books, "SELECT sum(sold) FROM farms")
        assert sold == await ask(books, "SELECT count(*) FROM sales") > 2


async def test_a_read_begun_before_a_restore_never_finds_empty_books(server, saved, data_dir):
    url = await new_database(server, SCHEMA + BOOKS)
    async with connected(url) as reader, reader.transaction(isolation="repeatable_read"):
        await reader.execute("SELECT 1")  # takes the snapshot
        await restore(url, saved, data_dir, overwrite=True)
        assert await reader.fetchval(FARM_NAMES) == ["Hilltop", "Brook"]


async def test_a_backup_moves_between_major_versions(saved, data_dir, tmp_path):
    file = saved
    for major in (18, 15):
        with local_postgres(tmp_path / str(major), major) as server:
            assert (await ask(server, "SHOW server_version")).startswith(str(major))
            url = await new_database(server)
            await restore(url, file, data_dir, overwrite=False)
            file = tmp_path / f"{major}.dump"
            backup(url, file, data_dir)
            await assert_holds_the_books(url)


async def test_a_password_reaches_the_server_but_no_command_line(tmp_path, monkeypatch):
    commands = []
    start = subprocess.Popen.__init__

    def record(process, command, **options):
        commands.append(str(command))
        start(process, command, **options)

    with local_postgres(tmp_path) as server:
        url = await new_database(server, SCHEMA + BOOKS)
        await execute(url, "ALTER USER CURRENT_USER PASSWORD 'hush@:/'")
    (tmp_path / "postgres/data/pg_hba.conf").write_text("local all all scram-sha-256\n")
    with local_postgres(tmp_path) as server:
        url = f"{url.partition('?')[0]}?{server.partition('?')[2]}"
        with pytest.raises(PostgresError, match="password"):
            backup(url, tmp_path / "books", tmp_path)
        url = url.replace("@", ":hush%40%3A%2F@")
        monkeypatch.setattr(subprocess.Popen, "__init__", record)
        backup(url, tmp_path / "books", tmp_path)
        await restore(url, tmp_path / "books", tmp_path, overwrite=True)
        await assert_holds_the_books(url)
    assert any("--dbname" in command for command in commands)
    assert not any("hush" in command for command in commands)


@pytest.mark.parametrize(
    ("url", "public_url", "password"),
    [
        ("postgres://db/eggs", "postgresql://db/eggs", None),
        ("postgresql+asyncpg://a:b+c@[::1]:6/eggs", "postgresql://a@[::1]:6/eggs", "b+c"),
        ("postgresql:///eggs?password=a%26&host=/a+b", "postgresql:///eggs?host=/a%20b", "a&"),
    ],
)
def test_a_password_is_taken_from_any_place_in_a_url(url, public_url, password):
    assert split_password(url) == (public_url, password)
