"""Migrations, and what they leave in the database."""

import asyncio
import secrets
from urllib.parse import urlsplit

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from cluckwork.core.transaction import transaction
from cluckwork.db.database import FARM_ROLE
from cluckwork.db.local import PostgresError
from cluckwork.db.migrate import migrate
from cluckwork.db.revisions import MIGRATION_LOCK, sqlalchemy_transaction
from cluckwork.db.schema import metadata
from cluckwork.db.scripts import SCRIPTS, newest_revision
from tests.support.database import empty_database
from tests.support.farm import Farm
from tests.support.postgres import connected
from tests.support.process import eventually
from tests.support.server import serving

# Alembic's comparison leaves out checks, computed columns and the conditions of indexes.
DEFINITIONS = """
    SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT concat_ws(' ', table_name, column_name, udt_name, collation_name,
                               is_nullable, column_default, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
"""
OPEN_TO_FARMS = f"""
    SELECT relname, relrowsecurity AND EXISTS (
        SELECT FROM pg_policies WHERE tablename = relname AND qual LIKE '%cluckwork.farm%')
    FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')
      AND has_any_column_privilege('{FARM_ROLE}', oid, 'SELECT, INSERT, UPDATE')
"""
WAITING = """
    SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE NOT granted AND datname = current_database()
"""


def is_ours(text):
    return "alembic_" not in text and "pgqueuer" not in text


async def definitions(url):
    async with connected(url) as postgres:
        return {row[0] for row in await postgres.fetch(DEFINITIONS) if is_ours(row[0])}


async def test_the_migrations_build_what_the_models_say(database_url, postgres_url):
    async with sqlalchemy_transaction(database_url) as connection:

        def compare(sync):
            options = {"include_name": lambda name, *_: is_ours(name or "")}
            return compare_metadata(MigrationContext.configure(sync, opts=options), metadata)

        assert await connection.run_sync(compare) == []
    async with empty_database(postgres_url) as from_models:
        async with sqlalchemy_transaction(from_models) as connection:
            await connection.run_sync(metadata.create_all)
        assert await definitions(database_url) == await definitions(from_models)


def test_the_highest_number_is_the_head():
    assert ScriptDirectory(str(SCRIPTS)).get_heads() == [newest_revision()]


async def test_every_table_open_to_farms_is_confined_by_row(database_url):
    async with connected(database_url) as postgres:
        confined = dict(await postgres.fetch(OPEN_TO_FARMS))
    owned = {table.name for table in metadata.tables.values() if "farm_id" in table.c}
    assert confined == dict.fromkeys({"farms", "pgqueuer", *owned}, True)


async def test_migrations_that_start_together_advisory_lock(postgres_url):
    async with empty_database(postgres_url) as url, connected(url) as postgres:
        migrations = []

        async def all_are_waiting():
            assert not any(migration.done() for migration in migrations)
            return await postgres.fetchval(WAITING) == len(migrations)

        async with postgres.transaction():
            await postgres.execute(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            for _ in range(3):
                migrations.append(asyncio.create_task(migrate(url)))
                await eventually(all_are_waiting)
        await asyncio.gather(*migrations)
        assert await postgres.fetchval("SELECT count(*) FROM alembic_version") == 1


async def test_a_database_from_a_newer_version_is_refused(postgres_url):
    async with empty_database(postgres_url) as url, connected(url) as postgres:
        await migrate(url)
        await postgres.execute("UPDATE alembic_version SET version_num = 'from-the-future'")
        with pytest.raises(PostgresError, match="newer Cluckwork"):
            await migrate(url)


async def test_an_owner_who_is_no_superuser_is_enough_and_is_confined_too(postgres_url):
    user = f"plain_{secrets.token_hex(4)}"
    async with connected(postgres_url) as postgres:
        await postgres.execute(f"CREATE USER {user} PASSWORD 'plain'")
        try:
            async with empty_database(postgres_url) as url:
                account = urlsplit(url).netloc.rpartition("@")[0]
                as_user = url.replace(f"//{account}@", f"//{user}:plain@")
                with pytest.raises(PostgresError, match="must own the database"):
                    await migrate(as_user)
                await postgres.execute(f"ALTER DATABASE {urlsplit(url).path[1:]} OWNER TO {user}")
                await migrate(as_user)
                async with serving(as_user) as server:
                    farm, _ = await Farm.open(server), await Farm.open(server)
                    await farm.owner.get("/farm")
                    async with transaction(farm.ctx) as tx:
                        assert await tx.value("SELECT array_agg(code) FROM farms") == [farm.code]
        finally:
            await postgres.execute(f"DROP USER {user}")
