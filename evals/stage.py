"""The app and its farm in a scratch database, which is put back as it was for each request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from unittest.mock import patch

import asyncpg
import httpx2

from cluckwork.app import create_app
from cluckwork.core import clock
from cluckwork.core.access import Role
from cluckwork.core.context import Context
from cluckwork.db.migrate import migrate
from cluckwork.http.telemetry import configure_logging
from cluckwork.settings import Settings
from evals import books, farm
from evals.endpoint import Endpoint

URL = "http://localhost"  # Only a name: requests go to the app inside this process.

_TABLES = """
    SELECT table_name, string_agg(quote_ident(column_name), ', ')
    FROM information_schema.columns
    JOIN pg_tables ON (schemaname, tablename) = (table_schema, table_name)
    WHERE table_schema = 'public' AND is_generated = 'NEVER' GROUP BY 1
"""


@dataclass(kw_only=True)
class Stage:
    operator: Context
    staff: dict[Role, Endpoint]
    opening_books: books.Books
    postgres: asyncpg.Connection
    rewind_sql: str

    async def rewind(self) -> None:
        await self.postgres.execute(self.rewind_sql)


@asynccontextmanager
async def staged(empty_database_url: str) -> AsyncIterator[Stage]:
    """The URL must be a superuser's, since rewinding turns foreign keys off."""
    await migrate(empty_database_url)
    configure_logging("warning")
    settings = Settings(
        database_url=empty_database_url,
        public_url=URL,
        rate_limit="1000000/minute",
        automatic_backups=False,
        smtp_url=None,
    )
    app = create_app(settings, run_jobs=False)
    postgres = await asyncpg.connect(empty_database_url)
    try:
        with patch.object(clock, "now", lambda: farm.NOW):
            async with (
                app.router.lifespan_context(app),
                httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url=URL) as http,
            ):
                operator, staff = await farm.open_books(app.state.runtime.db, http)
                yield Stage(
                    operator=operator,
                    staff=staff,
                    opening_books=await books.read(staff["owner"]),
                    postgres=postgres,
                    rewind_sql=await _copy_aside(postgres),
                )
    finally:
        await postgres.close()


async def _copy_aside(postgres: asyncpg.Connection) -> str:
    """Returns the SQL that puts the copy back, which is far quicker than making the farm again."""
    await postgres.execute("CREATE SCHEMA opening; SET session_replication_role = replica")
    statements = []
    for table, columns in await postgres.fetch(_TABLES):
        await postgres.execute(f"CREATE TABLE opening.{table} AS SELECT {columns} FROM {table}")
        statements += [
            f"DELETE FROM {table}",
            f"INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE TABLE opening.{table}",
        ]
    return "; ".join(statements)
