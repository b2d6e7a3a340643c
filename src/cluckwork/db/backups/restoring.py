"""Restore a backup. Its tables, its missing migrations and people's access are one transaction."""

import re
from collections.abc import AsyncIterator, Iterator
from importlib.resources import files

import asyncpg
from sqlalchemy.exc import DBAPIError

from cluckwork.db.backups import access
from cluckwork.db.backups.access import Driver
from cluckwork.db.backups.archive import END_OF_ROWS, Archive
from cluckwork.db.local import PostgresError
from cluckwork.db.migrate import check_fitness
from cluckwork.db.revisions import apply_missing, lock_schema, sqlalchemy_transaction
from cluckwork.db.scripts import known_revisions

_COPY = re.compile(rb"COPY public\.(\w+) (?:\((.*)\))? FROM stdin;\n")
# Commands for psql, and a setting that is unknown before Postgres 17.
_PASSED_OVER = (b"\\restrict ", b"\\unrestrict ", b"SET transaction_timeout = ")
_CHUNK_BYTES = 256 * 1024


def check_version(archive: Archive) -> None:
    revisions = {row.decode(errors="replace") for row in archive.rows("alembic_version")}
    if not revisions or not revisions <= known_revisions():
        raise PostgresError(
            f"{archive.file} was made by a newer Cluckwork, so nothing was changed. "
            "Upgrade Cluckwork, then restore it."
        )


async def restore(url: str, archive: Archive, *, overwrite: bool, keep_access: bool) -> list[str]:
    """Returns the codes of the farms whose access is now the backup's, and not the live books'."""
    try:
        async with sqlalchemy_transaction(url) as connection:
            await lock_schema(connection)
            driver = (await connection.get_raw_connection()).driver_connection
            assert driver is not None
            await check_fitness(driver)
            await lock_tables(driver, archive, overwrite=overwrite)
            await access.remember(driver)
            await replace_tables(driver, archive)
            await connection.run_sync(apply_missing)
            from_backup = await access.reapply(driver, keep_secrets=keep_access)
            if overwrite or not keep_access:  # Mail that was waiting then has been sent since.
                await driver.execute("DELETE FROM pgqueuer")
            await driver.execute("ANALYZE")
    except (asyncpg.PostgresError, DBAPIError) as error:
        raise PostgresError(f"Nothing was restored.\n{error.args[0]}") from error
    return from_backup


async def lock_tables(driver: Driver, archive: Archive, *, overwrite: bool) -> None:
    await driver.execute(
        "SELECT set_config('cluckwork.overwrite', $1, true), "
        "set_config('cluckwork.backup_tables', $2, true)",
        str(overwrite),
        " ".join(archive.tables),
    )
    await driver.execute(_sql("lock_tables.sql"))


async def replace_tables(driver: Driver, archive: Archive) -> None:
    """Make the public schema equal the backup."""
    await driver.execute(_sql("drop_tables.sql"))
    statements = bytearray(b"SELECT;")
    with archive.contents() as lines:
        for line in lines:
            if copy := _COPY.fullmatch(line):
                await driver.execute(statements.decode())
                statements = bytearray(b"SELECT;")
                columns = copy[2].decode().replace('"', "").split(", ") if copy[2] else None
                # Unless the rows are frozen, a read that waited for the restore finds no rows.
                await driver.copy_to_table(
                    copy[1].decode(),
                    schema_name="public",
                    columns=columns,
                    source=_rows(lines),
                    freeze=True,
                )
            elif not line.startswith(_PASSED_OVER):
                statements += line
    await driver.execute("\n".join([statements.decode(), *archive.grants(), "RESET ALL"]))
    await driver.execute("SET LOCAL statement_timeout = 0")


async def _rows(lines: Iterator[bytes]) -> AsyncIterator[bytes]:
    chunk = bytearray()
    for line in lines:
        if line == END_OF_ROWS:
            break
        chunk += line
        if len(chunk) > _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _sql(name: str) -> str:
    return (files("cluckwork.db.backups") / name).read_text()
