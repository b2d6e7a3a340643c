"""Applying Alembic's revisions."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import Connection, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from cluckwork.db.local import PostgresError
from cluckwork.db.scripts import SCRIPTS, known_revisions
from cluckwork.db.urls import connect

MIGRATION_LOCK = 0xC1_0C_CE


async def upgrade(url: str, to: str = "head") -> None:
    """Apply the missing revisions in one transaction. Servers that start together take turns."""
    async with sqlalchemy_transaction(url) as connection:
        await lock_schema(connection)
        await connection.run_sync(apply_missing, to)


async def lock_schema(connection: AsyncConnection) -> None:
    await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")


@asynccontextmanager
async def sqlalchemy_transaction(url: str) -> AsyncIterator[AsyncConnection]:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        poolclass=NullPool,
        async_creator=lambda: connect(url),
        isolation_level="READ COMMITTED",
    )
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


def apply_missing(connection: Connection, to: str = "head") -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    if not known_revisions().issuperset(MigrationContext.configure(connection).get_current_heads()):
        raise PostgresError(
            "The database was made by a newer Cluckwork, or by another program. "
            "Upgrade Cluckwork, or check CLUCKWORK_DATABASE_URL."
        )
    command.upgrade(config, to)
