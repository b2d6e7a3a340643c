"""Bring a database up to the current schema."""

import asyncpg

from cluckwork.db.database import FARM_ROLE
from cluckwork.db.local import PostgresError
from cluckwork.db.scripts import newest_revision
from cluckwork.db.urls import connect

_FITNESS = f"SELECT pg_has_role('{FARM_ROLE}', 'MEMBER'), current_setting('server_encoding')"


async def migrate(url: str) -> None:
    connection = await connect(url)
    try:
        await check_fitness(connection)
        revision = await _revision(connection)
    finally:
        await connection.close()
    if revision != newest_revision():
        # Alembic would add 15 MB to every server, and most starts have nothing to apply.
        from cluckwork.db.revisions import upgrade

        await upgrade(url)


async def count_farms(url: str) -> int | None:
    """None when the database has no Cluckwork tables. It changes nothing."""
    connection = await connect(url)
    try:
        if await connection.fetchval("SELECT to_regclass('farms') IS NULL"):
            return None
        return int(await connection.fetchval("SELECT count(*) FROM farms"))
    except asyncpg.InsufficientPrivilegeError:
        await check_fitness(connection)
        raise
    finally:
        await connection.close()


async def check_fitness(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    ((is_owner, encoding),) = await connection.fetch(_FITNESS)
    if not is_owner:
        raise PostgresError(
            "The database user must own the database: ALTER DATABASE <name> OWNER TO <user>."
        )
    if encoding != "UTF8":
        raise PostgresError(f"The database's encoding is {encoding}. Create one in UTF8.")


async def _revision(connection: "asyncpg.Connection[asyncpg.Record]") -> object:
    if await connection.fetchval("SELECT to_regclass('alembic_version') IS NULL"):
        return None
    return await connection.fetchval("SELECT version_num FROM alembic_version")
