"""Bring a database up to the current schema."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg
from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from cluckwork.db.database import FARM_ROLE

_MIGRATION_LOCK = 0xC1_0C_CE


class UnfitDatabase(Exception):
    """The database cannot hold Cluckwork as it is set up."""


async def migrate(url: str) -> None:
    """Apply the missing revisions in one transaction. Servers that start together take turns."""
    async with sqlalchemy_transaction(url) as connection:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        await _check_fitness(connection)
        await connection.run_sync(_upgrade)


@asynccontextmanager
async def sqlalchemy_transaction(url: str) -> AsyncIterator[AsyncConnection]:
    # Unnamed statements leave nothing behind on a connection that a pooler shares.
    engine = create_async_engine("postgresql+asyncpg://", poolclass=NullPool, **_driver(url))
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


def _driver(url: str) -> dict[str, object]:
    return {"async_creator": lambda: asyncpg.connect(url, statement_cache_size=0, timeout=10)}


async def _check_fitness(connection: AsyncConnection) -> None:
    facts = await connection.exec_driver_sql(
        f"SELECT pg_has_role('{FARM_ROLE}', 'MEMBER'), current_setting('server_encoding')"
    )
    is_owner, encoding = list(facts.one())
    if not is_owner:
        raise UnfitDatabase(
            "The database user must own the database: ALTER DATABASE <name> OWNER TO <user>."
        )
    if encoding != "UTF8":
        raise UnfitDatabase(f"The database's encoding is {encoding}. Create one in UTF8.")


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    scripts = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, "head")
