"""Filling a database with planned farms, a whole table at a time.

A book is written as the first release stored it, upgraded by the real migrations, and then given
the kinds of record that came later.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from uuid import UUID

import asyncpg

from benchmarks.books.plans import PASSWORD, Farm
from cluckwork.commerce.deliveries import drafting
from cluckwork.core import clock
from cluckwork.core.access import SCOPES
from cluckwork.core.transaction import transaction
from cluckwork.db.database import Database
from cluckwork.db.revisions import upgrade
from cluckwork.identity import passwords
from cluckwork.identity.authentication import secret_hash
from cluckwork.identity.farms import operate

RELEASED_REVISION = "0001"
_SQL = Path(__file__).with_name("sql")
HELPERS = (_SQL / "helpers.sql").read_text()
RELEASED, LATER = (
    [path.read_text() for path in sorted(_SQL.glob(f"{part}/*.sql"))]
    for part in ("released", "later")
)

# The replica role skips the foreign key check on each row, which would take most of the time.
_PREPARE = """
    SET session_replication_role = replica; SET jit = off; SET temp_buffers = '512MB';
    SET work_mem = '256MB'; SET maintenance_work_mem = '256MB';
    CREATE TEMP TABLE plan (
        farm int, farm_id uuid, code text, customers int, orders int, flocks int, days int,
        birds int, first_day date, email text, password_hash text, token_hash bytea, scopes text[])
"""
_INDEXES = """
    SELECT indexname, indexdef FROM pg_indexes
    WHERE schemaname = 'public' AND indexname NOT IN (SELECT conname FROM pg_constraint)
"""
_WITH_STANDING_ORDERS = "SELECT code FROM farms WHERE id IN (SELECT farm_id FROM standing_orders)"


async def fill_as_released(url: str, farms: Sequence[Farm]) -> None:
    await upgrade(url, RELEASED_REVISION)
    async with _planning(url, farms) as connection:
        indexes = await connection.fetch(_INDEXES)
        for name, _ in indexes:
            await connection.execute(f"DROP INDEX {name}")
        for statement in [*RELEASED, *(sql for _, sql in indexes), "VACUUM ANALYZE"]:
            await connection.execute(statement)


async def add_later_records(url: str, farms: Sequence[Farm]) -> None:
    async with _planning(url, farms) as connection, Database(url) as db:
        for statement in LATER:
            await connection.execute(statement)
        for (code,) in await connection.fetch(_WITH_STANDING_ORDERS):
            async with transaction(await operate(db, code)) as tx:
                await drafting.follow_all(tx)
        await connection.execute("VACUUM ANALYZE")


@asynccontextmanager
async def _planning(url: str, farms: Sequence[Farm]) -> AsyncIterator[asyncpg.Connection]:
    password_hash = await passwords.hashed(PASSWORD)
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(_PREPARE)
        rows = [_plan_row(farm, password_hash) for farm in farms]
        await connection.copy_records_to_table("plan", records=rows)
        await connection.execute(HELPERS)
        yield connection
    finally:
        await connection.close()


def _plan_row(farm: Farm, password_hash: str) -> tuple[object, ...]:
    # Spread out, so that a farm's rows lie among the others' in each index.
    farm_id = UUID(bytes=secret_hash(farm.code)[:16], version=4)
    return (
        farm.number,
        farm_id,
        farm.code,
        farm.customers,
        farm.orders,
        farm.flocks,
        farm.days,
        farm.birds,
        clock.now().date() - timedelta(farm.days),
        farm.email,
        password_hash,
        secret_hash(farm.token),
        list(SCOPES),
    )
