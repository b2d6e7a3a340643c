"""Taking the backup that is due, and proving that it restores. It runs outside the workers."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import asyncpg

from cluckwork.core import clock, disk
from cluckwork.db.backups import folder, status
from cluckwork.db.backups.archive import Archive
from cluckwork.db.backups.restoring import restore
from cluckwork.db.backups.status import Failure
from cluckwork.db.backups.taking import backup
from cluckwork.db.database import DISK_RESERVE_BYTES, Database, DatabaseUnavailable, DiskFull
from cluckwork.db.local import PostgresError, local_postgres
from cluckwork.db.urls import connect, own_postgres_folder, with_database
from cluckwork.identity import farms
from cluckwork.jobs.backups import BACKUP_EVERY, CHECK_EVERY, is_due, last_taken
from cluckwork.oversight.verification import verify
from cluckwork.settings import Settings

_BACKUP_LOCK = 0xC1_0C_BA
_THIS_DATABASE = """
    SELECT oid, pg_database_size(oid), current_setting('server_version_num')::int / 10000
    FROM pg_database WHERE datname = current_database()
"""


class _Unsound(Exception):
    pass


async def update(db: Database, settings: Settings) -> None:
    """Do what is due, or what failed last time, and store how it went."""
    report = await status.read(db)
    check_failed = report.failure in ("not_checked", "unsound")
    stage: Failure = "not_taken"
    try:
        url = await settings.direct_url(db.url)
        async with _alone(url) as is_ours:
            if not is_ours:
                return
            if is_due(last_taken(settings.backups), BACKUP_EVERY):
                _take(url, settings)
            report.taken_at = last_taken(settings.backups)
            if check_failed or is_due(report.checked_at, CHECK_EVERY):
                await status.store(db, report)
                stage = "not_checked"
                await _check(url, settings, report.taken_at)
                report.checked_at = clock.now()
        report.failure = report.failure_detail = None
    except (_Unsound, PostgresError, OSError, DatabaseUnavailable, asyncpg.PostgresError) as error:
        no_room = disk.is_full(error) or "No space left" in str(error)
        report.failure = "unsound" if isinstance(error, _Unsound) else stage
        report.failure = "disk_full" if no_room else report.failure
        report.failure_detail = str(error)[:2000]
        if stage == "not_checked":
            report.checked_at = None
    await status.store(db, report)


@asynccontextmanager
async def _alone(url: str) -> AsyncIterator[bool]:
    connection = await connect(url)
    try:
        yield bool(await connection.fetchval(f"SELECT pg_try_advisory_lock({_BACKUP_LOCK})"))
    finally:
        await connection.close()


def _take(url: str, settings: Settings) -> None:
    file = folder.new_file(settings.backups, clock.now())
    earlier = folder.listed(settings.backups)
    _require_room(settings.backups, earlier[0].file.stat().st_size if earlier else 0)
    backup(url, file, settings.data_dir)
    folder.prune(settings.backups)


def _require_room(place: Path, size: int) -> None:
    """Postgres may be on the same disk, and the books matter more than their copy."""
    needed = 2 * size + 2 * DISK_RESERVE_BYTES
    if shutil.disk_usage(place).free < needed:
        raise DiskFull(f"The disk of {place} is full. Free at least {needed // 10**6} MB on it.")


async def _check(url: str, settings: Settings, taken_at: object) -> None:
    file = next(each.file for each in folder.listed(settings.backups) if each.taken_at == taken_at)
    archive = Archive(file, settings.data_dir)
    async with _scratch_database(url, settings.data_dir) as scratch:
        await restore(scratch, archive, overwrite=False, keep_access=False)
        async with Database(scratch) as copy:
            for farm in await farms.list_all(copy):
                if differences := await verify(await farms.operate(copy, farm["code"])):
                    raise _Unsound(f"In {file.name}, {farm['code']}: {differences[0]}")


@asynccontextmanager
async def _scratch_database(url: str, data_dir: Path) -> AsyncIterator[str]:
    """On the same server, or else in a Postgres of our own. Either clears a killed check's."""
    async with AsyncExitStack() as stack:
        server = await connect(url)
        stack.push_async_callback(server.close)
        ((oid, size, major),) = await server.fetch(_THIS_DATABASE)
        if own_folder := own_postgres_folder(url):
            _require_room(own_folder, size)
        name = f"cluckwork_restore_check_{oid}"
        drop = f"DROP DATABASE IF EXISTS {name} WITH (FORCE)"
        try:
            await server.execute(drop)
            await server.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        except asyncpg.InsufficientPrivilegeError:
            place = data_dir / "restore-check"
            await asyncio.to_thread(shutil.rmtree, place, ignore_errors=True)
            stack.callback(shutil.rmtree, place, ignore_errors=True)
            scratch = stack.enter_context(local_postgres(place, major))
            _require_room(place, size)
        else:
            stack.push_async_callback(server.execute, drop)
            scratch = with_database(url, name)
        yield scratch
