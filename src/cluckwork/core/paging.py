"""Keyset pages. A page of N reads N + 1 rows, and its cursor works only with the same filter."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Whole
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

T = TypeVar("T")
_SEAL_BYTES = 6


class PageQuery(Input):
    limit: Annotated[int, Field(ge=1, le=100), Whole] = Field(50, description="Most rows.")
    cursor: str | None = Field(None, max_length=4000, description="next_cursor")


@dataclass(slots=True)
class Page(Generic[T]):
    items: list[T]
    complete: bool
    next_cursor: str | None


class Rows(list[T]):
    """A page's items that know the cursor after each, so that the page can be cut short."""

    def __init__(self, items: Iterable[T], cursor_after: Callable[[int], str]) -> None:
        super().__init__(items)
        self.cursor_after = cursor_after  # Takes a count of rows.

    def first(self, count: int) -> "Rows[T]":
        return Rows(self[:count], self.cursor_after)


class Cursors:
    """Writes and reads the cursors of one list. `key` gives the types of its ordering columns."""

    def __init__(self, name: str, key: Sequence[type]) -> None:
        self._name = name
        self._key: TypeAdapter[tuple[Any, ...]] = TypeAdapter(tuple[*key])  # type: ignore[valid-type]

    def write(self, filters: object, key: Sequence[Any]) -> str:
        position = to_json(key)
        sealed = self._seal(filters, position) + position
        return base64.urlsafe_b64encode(sealed).decode().rstrip("=")

    def read(self, filters: object, cursor: str) -> tuple[Any, ...]:
        try:
            sealed = base64.urlsafe_b64decode(cursor + "==")
            position = sealed[_SEAL_BYTES:]
            if sealed[:_SEAL_BYTES] == self._seal(filters, position):
                return self._key.validate_json(position)
        except ValueError:
            pass
        raise Invalid(
            "invalid_cursor",
            msg(
                "This cursor does not belong to these filters. "
                "Repeat the filters that it came with, or start again without it."
            ),
        )

    def _seal(self, filters: object, position: bytes) -> bytes:
        content = to_json([self._name, filters]) + position
        return hashlib.blake2b(content, digest_size=_SEAL_BYTES).digest()


class Listing:
    """A paged query.

    `select` ends in a WHERE clause. `order` maps columns to their types and ends in a unique
    key; each must be selected under its own name. A filter applies when its parameter is
    neither None nor False.
    """

    def __init__(
        self,
        name: str,
        select: str,
        order: Mapping[str, type],
        filters: Mapping[str, str] | None = None,
        descending: bool = False,
    ) -> None:
        self._select = select
        self._filters = filters or {}
        self._cursors = Cursors(name, list(order.values()))
        self._key = [column.rpartition(".")[2] for column in order]
        self._after_names = [f"after_{name}" for name in self._key]
        marks = ", ".join(f":{name}" for name in self._after_names)
        self._after = f" AND ({', '.join(order)}) {'<' if descending else '>'} ({marks})"
        self._order_by = ", ".join(f"{column} DESC" if descending else column for column in order)

    def conditions(self, params: Mapping[str, Any]) -> str:
        """The filters in force, for totals over the same rows."""
        return "".join(
            f" AND {condition}"
            for name, condition in self._filters.items()
            if params.get(name) is not None and params[name] is not False
        )

    async def page(
        self, tx: Tx, query: PageQuery, show: Callable[[Tx, Row], T], /, **params: Any
    ) -> Page[T]:
        sql = self._select + self.conditions(params)
        after: dict[str, Any] = {}
        if query.cursor:
            key = self._cursors.read([tx.farm.id, params], query.cursor)
            after = dict(zip(self._after_names, key, strict=True))
            sql += self._after
        # A literal limit lets Postgres keep one plan for the statement.
        sql += f" ORDER BY {self._order_by} LIMIT {query.limit + 1}"
        rows = await tx.all(sql, **params, **after)

        def cursor_after(count: int) -> str:
            key = [rows[count - 1][name] for name in self._key]
            return self._cursors.write([tx.farm.id, params], key)

        items = Rows([show(tx, row) for row in rows[: query.limit]], cursor_after)
        if len(rows) <= query.limit:
            return Page(items, True, None)
        return Page(items, False, cursor_after(query.limit))
