"""PgQueuer's way to Postgres, through our own pool."""

import asyncio
from collections.abc import Callable
from typing import Self

from pgqueuer.ports.driver import Driver, TaskManagerPort

from cluckwork.db.database import Database


class PollingDriver(Driver):
    """It never listens for notifications, which a pooler such as PgBouncer would not pass on."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._shutdown = asyncio.Event()

    async def fetch(self, query: str, *args: object) -> list[dict[str, object]]:
        async with self._db.across_farms() as connection:
            # A kept statement would name the status type by an id that a restore changes.
            statement = await connection.driver.prepare(query)
            return [dict(row) for row in await statement.fetch(*args)]

    async def execute(self, query: str, *args: object) -> str:
        await self.fetch(query, *args)
        return ""

    async def notify(self, channel: str, payload: str) -> None:
        pass

    async def add_listener(self, channel: str, callback: Callable[[str], None]) -> None:
        pass

    @property
    def shutdown(self) -> asyncio.Event:
        return self._shutdown

    @property
    def tm(self) -> TaskManagerPort:
        raise NotImplementedError("Only a driver that listens has tasks of its own.")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass
