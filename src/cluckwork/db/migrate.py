"""Bring a database up to the current schema."""

from pathlib import Path

import asyncpg

from cluckwork.db.database import FARM_ROLE
from cluckwork.db.local import PostgresError

SCRIPTS = Path(__file__).with_name("migrations")

_FITNESS = f"SELECT pg_has_role('{FARM_ROLE}', 'MEMBER'), current_setting('server_encoding')"


async def migrate(url: str) -> None:
    connection = await connect(url)
    try:
        await _check_fitness(connection)
        revision = await _revision(connection)
    finally:
        await connection.close()
    if revision != newest_revision():
        # Alembic would add 15 MB to every server, and most starts have nothing to apply.
        from cluckwork.db.revisions import upgrade

        await upgrade(url)


def newest_revision() -> str:
    """Revisions are numbered, and each file's name starts with its number."""
    return max(script.name.partition("_")[0] for script in SCRIPTS.glob("versions/*.py"))


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        # Unnamed statements leave nothing behind on a connection that a pooler shares.
        return await asyncpg.connect(url, statement_cache_size=0, timeout=10)
    except (OSError, ValueError, asyncpg.PostgresError) as error:
        raise PostgresError(
            f"Cannot connect to the database: {str(error) or 'no answer'}. "
            "Check CLUCKWORK_DATABASE_URL, and that Postgres is running."
        ) from error


async def _check_fitness(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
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
