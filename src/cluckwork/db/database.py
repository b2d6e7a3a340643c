"""The connection pool, and the two ways to use it: as one farm, or across farms."""

import asyncio
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from errno import ENOSPC
from typing import Any, Self, TypeAlias
from uuid import UUID

import asyncpg
import pydantic_core

from cluckwork.db.connection import Connection, Row
from cluckwork.db.site import Site
from cluckwork.db.urls import connect, for_asyncpg, own_postgres_folder

Driver: TypeAlias = "asyncpg.pool.PoolConnectionProxy[Row]"

# Every Postgres has this role, and a superuser or the database's owner may switch to it. It
# owns no table, so row-level security binds it, and nobody needs the right to create roles.
FARM_ROLE = "pg_database_owner"

DEFAULT_POOL_SIZE = 12
POOL_WAIT_SECONDS = 5
LOCK_WAIT_SECONDS = 5
STATEMENT_SECONDS = 15
TRANSACTION_SECONDS = 30
BULK_STATEMENT_SECONDS = 300
# Postgres stops altogether when it cannot make its next 16 MB file of write-ahead log.
DISK_RESERVE_BYTES = 20 * 1024 * 1024

# The last is how asyncpg reports a server that began to shut down between two statements.
DRIVER_ERRORS = (
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
# Errors that leave the connection open and may not happen on a second try.
_PASSING = (
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # Includes the statement timeout.
    asyncpg.InsufficientResourcesError,
    asyncpg.LockNotAvailableError,
    asyncpg.TransactionRollbackError,
    asyncpg.InvalidCachedStatementError,  # A migration or a restore ran meanwhile.
)


class DatabaseUnavailable(Exception):
    """Postgres is down, or a wait ran past its bound."""


class DiskFull(DatabaseUnavailable):
    """Postgres has no room to write. The transaction was rolled back, or never began."""

    errno = ENOSPC  # As the system's own error has, so that one test finds both.


@dataclass(frozen=True, slots=True)
class Mode:
    begin: str
    heavy: bool = False
    statement_seconds: int = STATEMENT_SECONDS
    transaction_seconds: int | None = TRANSACTION_SECONDS

    @property
    def writes(self) -> bool:
        return "READ ONLY" not in self.begin


# A read sees one snapshot, so that a page and its totals agree.
_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A kept plan assumes the average farm, which a large one is not.
_PLANNED_AFRESH = f"{_SNAPSHOT}; SET LOCAL plan_cache_mode = force_custom_plan"
_LOCKING = "BEGIN ISOLATION LEVEL READ COMMITTED"
READ = Mode(_PLANNED_AFRESH)
KEYED_READ = Mode(_SNAPSHOT)
WRITE = Mode(_LOCKING)
REPORT = Mode(_PLANNED_AFRESH, heavy=True)
BULK_READ = Mode(_PLANNED_AFRESH, True, BULK_STATEMENT_SECONDS, transaction_seconds=None)
BULK_WRITE = Mode(_LOCKING, True, BULK_STATEMENT_SECONDS, transaction_seconds=None)


class Database:
    def __init__(
        self, url: str, pool_size: int = DEFAULT_POOL_SIZE, site: Site | None = None
    ) -> None:
        self.site = site or Site()  # Kept here because every service is given the database.
        self.url = url
        self._pool_size = pool_size
        self._own_folder = own_postgres_folder(url)
        # No farm gets the whole pool, and its heavy work gets only part of its share.
        most = max(1, pool_size * 2 // 3)
        self._shares: dict[UUID, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(most))
        self._heavy_shares: dict[UUID, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(max(1, pool_size // 4))
        )
        # Writers can queue behind an import's locks, and must leave the farm's reads some room.
        self._write_shares: dict[UUID, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(max(1, most - max(1, most // 4)))
        )
        # The heavy work of all farms together does not get the whole pool either.
        self._all_heavy = asyncio.Semaphore(most)

    async def __aenter__(self) -> Self:
        dsn, timeout = for_asyncpg(self.url, POOL_WAIT_SECONDS)
        self._pool = await asyncpg.create_pool(
            dsn,
            timeout=timeout,
            min_size=1,
            max_size=self._pool_size,
            command_timeout=BULK_STATEMENT_SECONDS + POOL_WAIT_SECONDS,  # For a silent server.
            statement_cache_size=0 if await is_pooled(self.url) else 512,
            init=_use_json,
            reset=_nothing_to_reset,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close()

    def as_farm(self, farm_id: UUID, mode: Mode) -> AbstractAsyncContextManager[Driver]:
        """A transaction that row-level security confines to one farm. Commits on leaving."""
        shares = [self._shares[farm_id]]
        if mode.writes:
            self._require_disk_space()
            shares = [self._write_shares[farm_id], *shares]
        if mode.heavy:
            shares = [self._heavy_shares[farm_id], *shares, self._all_heavy]
        begin = (
            f"{_begin(mode)}; SET LOCAL ROLE {FARM_ROLE}; SET LOCAL cluckwork.farm = '{farm_id}'"
        )
        return self._borrow(begin, shares, mode.transaction_seconds)

    @asynccontextmanager
    async def across_farms(self) -> AsyncIterator[Connection]:
        """A transaction outside row-level security, for work that comes before any one farm."""
        async with self._borrow(_begin(WRITE), [], WRITE.transaction_seconds) as driver:
            yield Connection(driver)

    async def refresh_statistics(self) -> None:
        """After a bulk load, so that reads are well planned before autovacuum gets there."""
        with suppress(DatabaseUnavailable):  # The load has committed, and must not seem to fail.
            async with self.across_farms() as connection:
                await connection.execute("ANALYZE (SKIP_LOCKED)")

    async def look_up(self, sql: str, /, **params: Any) -> Row | None:
        """One row from across farms, in a single round trip."""
        async with self._borrow(None, [], POOL_WAIT_SECONDS) as driver:
            return await Connection(driver).first(sql, **params)

    def _require_disk_space(self) -> None:
        """Refusing writes a little early keeps our own Postgres up, and so the books readable."""
        with suppress(OSError):
            if self._own_folder and shutil.disk_usage(self._own_folder).free < DISK_RESERVE_BYTES:
                raise DiskFull("the disk is full")

    @asynccontextmanager
    async def _borrow(
        self, begin: str | None, shares: list[asyncio.Semaphore], seconds: int | None
    ) -> AsyncIterator[Driver]:
        driver = await self._acquire(shares)
        try:
            async with asyncio.timeout(seconds):
                if begin:
                    await driver.execute(begin)
                yield driver
                # Postgres answers a COMMIT after a swallowed error with "ROLLBACK".
                if begin and await driver.execute("COMMIT") != "COMMIT":
                    raise RuntimeError("The transaction had failed and was rolled back.")
        except Exception as error:
            rolled_back = not isinstance(error, TimeoutError) and await _roll_back(driver)
            if not rolled_back:
                _close(driver)
            elif isinstance(error, asyncpg.DiskFullError):
                raise DiskFull("the disk is full") from error
            if not rolled_back or isinstance(error, _PASSING):
                raise DatabaseUnavailable(type(error).__name__) from error
            raise
        except BaseException:
            _close(driver)  # A cancelled caller cannot wait for a rollback.
            raise
        finally:
            _give_back(shares)
            await self._pool.release(driver)

    async def _acquire(self, shares: list[asyncio.Semaphore]) -> Driver:
        """Take each share and then a connection, or end up holding nothing."""
        held = []
        try:
            async with asyncio.timeout(POOL_WAIT_SECONDS):
                for share in shares:
                    await share.acquire()
                    held.append(share)
                return await self._pool.acquire()
        except BaseException as error:
            _give_back(held)
            if isinstance(error, DRIVER_ERRORS):
                self._require_disk_space()  # Which is then the likely cause.
                raise DatabaseUnavailable(type(error).__name__) from error
            raise


def _give_back(shares: list[asyncio.Semaphore]) -> None:
    for share in shares:
        share.release()


def _begin(mode: Mode) -> str:
    # Compiling a plan to machine code takes longer than any of our queries. The idle timeout
    # frees the locks of a machine that vanished in mid-transaction.
    return (
        f"{mode.begin}; SET LOCAL jit = off; SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; "
        f"SET LOCAL statement_timeout = '{mode.statement_seconds}s'; "
        "SET LOCAL idle_in_transaction_session_timeout = "
        f"'{mode.transaction_seconds or mode.statement_seconds}s'"
    )


async def _roll_back(driver: Driver) -> bool:
    """False when the connection turns out to be lost."""
    try:
        if driver.is_in_transaction():
            await driver.execute("ROLLBACK", timeout=POOL_WAIT_SECONDS)
        return not driver.is_closed()
    except DRIVER_ERRORS:
        return False


def _close(driver: Driver) -> None:
    """Closing ends the transaction and frees its locks."""
    with suppress(asyncpg.InterfaceError):  # It was closed already.
        driver.terminate()


async def is_pooled(url: str) -> bool:
    """Whether a pooler such as PgBouncer is in between, so prepared statements cannot be kept.

    A pooler makes up the process id that it gives to its client.
    """
    probe = await connect(url)
    try:
        return bool(await probe.fetchval("SELECT pg_backend_pid()") != probe.get_server_pid())
    finally:
        await probe.close()


async def _use_json(connection: "asyncpg.Connection[Row]") -> None:
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        encoder=lambda value: pydantic_core.to_json(value).decode(),
        decoder=pydantic_core.from_json,
    )


async def _nothing_to_reset(_: "asyncpg.Connection[Row]") -> None:
    """Every setting and lock ends with its transaction, which saves a round trip here."""
