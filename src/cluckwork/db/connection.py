"""SQL with named parameters, compiled once by SQLAlchemy and run straight on asyncpg."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import Table, text
from sqlalchemy.dialects.postgresql.asyncpg import dialect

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
        return await self.driver.fetch(*self._bind(sql, params))

    async def first(self, sql: str, /, **params: Any) -> Row | None:
        return await self.driver.fetchrow(*self._bind(sql, params))

    async def one(self, sql: str, /, **params: Any) -> Row:
        (row,) = await self.all(sql, **params)
        return row

    async def value(self, sql: str, /, **params: Any) -> Any:
        return await self.driver.fetchval(*self._bind(sql, params))

    async def execute(self, sql: str, /, **params: Any) -> None:
        await self.all(sql, **params)

    async def execute_many(self, sql: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """Run one statement for each row, in order, without waiting between them."""
        if rows:
            await self._replan_for(rows)
            await self.driver.executemany(*self._bind_each(sql, rows))

    async def all_of_many(self, sql: str, rows: Sequence[Mapping[str, Any]]) -> list[Row]:
        """Like `execute_many`, for a statement that returns rows."""
        await self._replan_for(rows)
        return await self.driver.fetchmany(*self._bind_each(sql, rows))

    async def _replan_for(self, rows: Sequence[object]) -> None:
        """A plan kept from when a table was small may read all of it for every row of a batch."""
        if len(rows) >= _LARGE_BATCH:
            await self.driver.execute("DISCARD PLANS")

    async def stream(self, sql: str, /, **params: Any) -> AsyncIterator[Row]:
        """Yield the rows of a result too large to hold. Needs an open transaction."""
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
