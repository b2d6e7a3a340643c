"""A restore lets nobody back in.

A farm that the database already has keeps its access as it is now, whatever the backup says. For
any other farm nobody can tell what was revoked since, so its secrets end.

The tables are found by their shape, so that a new one is covered without being listed here.
"""

from typing import TypeAlias
from uuid import UUID

import asyncpg
from sqlalchemy import Table

from cluckwork.db.schema import identity, metadata, oauth
from cluckwork.db.schema.identity import farms, users
from cluckwork.db.schema.journal import audit_events

Driver: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

# The columns of `farms` that decide who gets in. The rest of a farm's settings are restored.
FARM_SWITCHES = ("suspended", "connected_apps_enabled", "second_factor_required")

_ACCESS_EVENTS = "kind IN ('user', 'token', 'connection')"
# The live books know best, unless the backup is a later copy of them, as a spare machine's is.
_FARMS_THAT_KEEP_ACCESS = f"""
    WITH live AS (SELECT farm_id, id FROM live_audit_events),
         restored AS (SELECT farm_id, id FROM audit_events WHERE {_ACCESS_EVENTS})
    SELECT id FROM live_farms JOIN farms USING (id)
    WHERE id IN (SELECT farm_id FROM (TABLE live EXCEPT TABLE restored) AS since)
       OR id NOT IN (SELECT farm_id FROM (TABLE restored EXCEPT TABLE live) AS later)
"""


def holds_secrets(table: Table) -> bool:
    """Whether a row lets in whoever has a secret: a token, a session, an app or a shared link."""
    return "farm_id" in table.c and ("secret_hash" in table.c or "revoked_at" in table.c)


def access_tables() -> list[Table]:
    """Each comes after those that it refers to."""
    declared = [*vars(identity).values(), *vars(oauth).values()]
    return [
        table
        for table in metadata.sorted_tables
        if table is not farms and (holds_secrets(table) or any(table is each for each in declared))
    ]


async def remember(driver: Driver) -> None:
    """Copy the live books' access aside, until the end of the transaction."""
    for table in (farms, audit_events, *access_tables()):
        if await _columns(driver, f"public.{table.name}"):
            condition = _ACCESS_EVENTS if table is audit_events else "true"
            await driver.execute(
                f"CREATE TEMPORARY TABLE live_{table.name} ON COMMIT DROP "
                f"AS SELECT * FROM public.{table.name} WHERE {condition}"
            )


async def reapply(driver: Driver, *, keep_secrets: bool) -> list[str]:
    """Returns the codes of the farms whose users are those of the backup."""
    kept: list[UUID] = []
    if await _columns(driver, "live_farms") and await _columns(driver, "live_audit_events"):
        kept = [row["id"] for row in await driver.fetch(_FARMS_THAT_KEEP_ACCESS)]
        await _keep_farm_switches(driver)
        for table in reversed(access_tables()):
            await _remove_rows_gone_since(driver, table, kept)
        for table in (*access_tables(), audit_events):
            await _put_back_live_rows(driver, table, kept)
    if not keep_secrets:
        for table in filter(holds_secrets, reversed(access_tables())):
            await _end_secrets(driver, table, kept)
    others = await driver.fetch("SELECT code FROM farms WHERE id <> ALL($1) ORDER BY code", kept)
    return [row["code"] for row in others]


async def _keep_farm_switches(driver: Driver) -> None:
    live = await _columns(driver, "live_farms") & set(farms.c.keys())
    changes = ", ".join(f"{name} = live.{name}" for name in FARM_SWITCHES if name in live)
    await driver.execute(
        f"UPDATE farms SET {changes} FROM live_farms live WHERE live.id = farms.id"
    )


async def _remove_rows_gone_since(driver: Driver, table: Table, kept: list[UUID]) -> None:
    """Such as a session that was signed out of, or a recovery code that was used."""
    if "farm_id" not in table.c or not await _columns(driver, f"live_{table.name}"):
        return
    key = ", ".join(table.primary_key.columns.keys())
    # Records may name a user, so users are never deleted.
    removal = "UPDATE users SET disabled = true" if table is users else f"DELETE FROM {table.name}"
    await driver.execute(
        f"{removal} WHERE farm_id = ANY($1) AND ({key}) IN "
        f"(SELECT {key} FROM {table.name} EXCEPT SELECT {key} FROM live_{table.name})",
        kept,
    )


async def _put_back_live_rows(driver: Driver, table: Table, kept: list[UUID]) -> None:
    live = await _columns(driver, f"live_{table.name}")
    columns = [f'"{each.name}"' for each in table.c if each.name in live and not each.computed]
    if not columns:
        return
    conditions = ["live.farm_id = ANY($1)" if "farm_id" in table.c else "$1::uuid[] IS NOT NULL"]
    # A row about a record that the backup lacks, such as a link to a later invoice, goes with it.
    for reference in table.foreign_key_constraints:
        pairs = [(each.parent.name, each.column.name) for each in reference.elements]
        if all(ours in live for ours, _ in pairs):
            unset = " OR ".join(f"live.{ours} IS NULL" for ours, _ in pairs)
            same = " AND ".join(f"other.{theirs} = live.{ours}" for ours, theirs in pairs)
            parent = reference.referred_table.name
            conditions.append(f"({unset} OR EXISTS (SELECT FROM {parent} other WHERE {same}))")
    await driver.execute(
        f"INSERT INTO {table.name} ({', '.join(columns)}) "
        f"SELECT {', '.join(columns)} FROM live_{table.name} live WHERE {' AND '.join(conditions)} "
        f"ON CONFLICT ({', '.join(table.primary_key.columns.keys())}) "
        f"DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in columns)}",
        kept,
    )


async def _end_secrets(driver: Driver, table: Table, kept: list[UUID]) -> None:
    ending = (
        f"UPDATE {table.name} SET revoked_at = coalesce(revoked_at, now())"
        if "revoked_at" in table.c
        else f"DELETE FROM {table.name}"
    )
    await driver.execute(f"{ending} WHERE farm_id <> ALL($1)", kept)


async def _columns(driver: Driver, table: str) -> set[str]:
    """Empty if there is no such table, as when the live books are of an earlier version."""
    rows = await driver.fetch(
        "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0", table
    )
    return {row["attname"] for row in rows}
