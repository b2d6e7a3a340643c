"""Bring a database up to the current schema."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from cluckwork.db.database import FARM_ROLE
from cluckwork.db.local import PostgresError

_MIGRATION_LOCK = 0xC1_0C_CE


async def migrate(url: str) -> None:
    """Apply the missing revisions in one transaction. Servers that start together take turns."""
    async with sqlalchemy_transaction(url) as connection:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        await _check_fitness(connection)
        await connection.run_sync(_upgrade)


@asynccontextmanager
async def sqlalchemy_transaction(url: str) -> AsyncIterator[AsyncConnection]:
    engine = create_async_engine(
        "postgresql+asyncpg://", poolclass=NullPool, async_creator=lambda: _connect(url)
    )
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


async def _connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        # Unnamed statements leave nothing behind on a connection that a pooler shares.
        return await asyncpg.connect(url, statement_cache_size=0, timeout=10)
    except (OSError, ValueError, asyncpg.PostgresError) as error:
        raise PostgresError(
            f"Cannot connect to the database: {str(error) or 'no answer'}. "
            "Check CLUCKWORK_DATABASE_URL, and that Postgres is running."
        ) from error


async def _check_fitness(connection: AsyncConnection) -> None:
    facts = await connection.exec_driver_sql(
        f"SELECT pg_has_role('{FARM_ROLE}', 'MEMBER'), current_setting('server_encoding')"
    )
    is_owner, encoding = list(facts.one())
    if not is_owner:
        raise PostgresError(
            "The database user must own the database: ALTER DATABASE <name> OWNER TO <user>."
        )
    if encoding != "UTF8":
        raise PostgresError(f"The database's encoding is {encoding}. Create one in UTF8.")


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    scripts = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
        raise PostgresError(
            "The database was made by a newer Cluckwork, or by another program. "
            "Upgrade Cluckwork, or check CLUCKWORK_DATABASE_URL."
        )
    command.upgrade(config, "head")
