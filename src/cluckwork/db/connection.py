"""SQL with named parameters, compiled once by SQLAlchemy and run straight on asyncpg."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import Table, text
from sqlalchemy.dialects.postgresql.asyncpg import dialect

from cluckwork.db import folding

Row: TypeAlias = asyncpg.Record

_LARGE_BATCH = 200
_DIALECT = dialect()  # type: ignore[no-untyped-call]


@lru_cache(maxsize=2048)
def _compile(sql: str) -> tuple[str, tuple[str, ...]]:
    compiled = text(sql).compile(dialect=_DIALECT)
    return compiled.string, tuple(compiled.positiontup or ())


class Connection:
    """One borrowed connection. `bound` holds parameters that every statement may use."""

    def __init__(self, driver: "asyncpg.pool.PoolConnectionProxy[Row]", **bound: Any) -> None:
        self.driver = driver
        self._bound = bound
        self._gathering = False
        self._gathered: tuple[str, ...] = ()
        self._gathered_values: list[Any] = []

    @asynccontextmanager
    async def writing_together(self) -> AsyncIterator[None]:
        """Inside, single-row writes by `insert` and `execute_many` share a round trip.

        They are sent before anything that could read them. Postgres runs them in no set order, so
        use this only where no row that they change can be locked by another transaction.
        """
        outer, self._gathering = self._gathering, True
        try:
            yield
        finally:
            self._gathering = outer
        if not outer:
            await self.send_gathered()

    async def send_gathered(self) -> None:
        if statements := self._gathered:
            values, self._gathered, self._gathered_values = self._gathered_values, (), []
            sql = folding.folded(statements) if len(statements) > 1 else statements[0]
            await self.driver.fetch(sql, *values)

    def _bind(self, sql: str, params: dict[str, Any]) -> list[Any]:
        statement, names = _compile(sql)
        params.update(self._bound)
        return [statement, *[params[name] for name in names]]

    def _bind_each(
        self, sql: str, rows: Sequence[Mapping[str, Any]]
    ) -> tuple[str, Iterator[list[Any]]]:
        statement, names = _compile(sql)
        bound = self._bound
        return statement, ([bound[n] if n in bound else row[n] for n in names] for row in rows)

    async def all(self, sql: str, /, **params: Any) -> list[Row]:
        await self.send_gathered()
        return await self.driver.fetch(*self._bind(sql, params))

    async def first(self, sql: str, /, **params: Any) -> Row | None:
        await self.send_gathered()
        return await self.driver.fetchrow(*self._bind(sql, params))

    async def one(self, sql: str, /, **params: Any) -> Row:
        (row,) = await self.all(sql, **params)
        return row

    async def value(self, sql: str, /, **params: Any) -> Any:
        await self.send_gathered()
        return await self.driver.fetchval(*self._bind(sql, params))

    async def execute(self, sql: str, /, **params: Any) -> None:
        await self.all(sql, **params)

    async def execute_many(self, sql: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """Run one statement for each row, in order, without waiting between them."""
        if not rows:
            return
        statement, values = self._bind_each(sql, rows)
        if self._gathering and len(rows) == 1 and folding.may_follow((), statement):
            if not folding.may_follow(self._gathered, statement):
                await self.send_gathered()
            self._gathered += (statement,)
            self._gathered_values += next(values)
        else:
            await self._prepare_for(rows)
            await self.driver.executemany(statement, values)

    async def all_of_many(self, sql: str, rows: Sequence[Mapping[str, Any]]) -> list[Row]:
        """Like `execute_many`, for a statement that returns rows."""
        await self._prepare_for(rows)
        return await self.driver.fetchmany(*self._bind_each(sql, rows))

    async def _prepare_for(self, rows: Sequence[object]) -> None:
        await self.send_gathered()
        # A plan kept from when a table was small may read all of it for every row of a batch.
        if len(rows) >= _LARGE_BATCH:
            await self.driver.execute("DISCARD PLANS")

    async def stream(self, sql: str, /, **params: Any) -> AsyncIterator[Row]:
        """Yield the rows of a result too large to hold. Needs an open transaction."""
        await self.send_gathered()
        statement, *values = self._bind(sql, params)
        # The driver's own `cursor` would leave a named statement on a pooler's connection.
        async for row in (await self.driver.prepare(statement)).cursor(*values, prefetch=2000):
            yield row

    async def insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert rows that share their keys. `farm_id` is the bound farm unless they give it."""
        if rows:
            values = {table.c[name].name: f":{name}" for name in rows[0]}
            if "farm_id" in table.c:
                values.setdefault("farm_id", ":farm")
            await self.execute_many(
                f"INSERT INTO {table.name} ({', '.join(values)}) "
                f"VALUES ({', '.join(values.values())})",
                rows,
            )

    async def update(self, table: Table, id: Any, values: Mapping[str, Any]) -> None:
        """Change one of the bound farm's records, raising its version if it has one."""
        changes = [f"{table.c[name].name} = :{name}" for name in values]
        if "version" in table.c:
            changes.append("version = version + 1")
        await self.execute(
            f"UPDATE {table.name} SET {', '.join(changes)} WHERE farm_id = :farm AND id = :id",
            id=id,
            **values,
        )
