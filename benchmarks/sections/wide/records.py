"""Records to ask about: the book's busiest, and a new set with every kind in every state."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import httpx2

from benchmarks.books.shelf import Book, query
from benchmarks.samples import OWN
from cluckwork.commerce import walk_in
from cluckwork.core import clock
from cluckwork.db.database import Database
from cluckwork.identity import farms, users
from tests.guards.books import Books
from tests.support.farm import Farm

# For a part in the guards' story, the table and column in which its busiest record is commonest.
_BUSIEST = {
    "customer": ("orders", "customer_id"),
    "flock": ("daily_entries", "flock_id"),
    "product": ("order_lines", "product_id"),
    "grade": ("egg_lots", "grade_id"),
    "supply": ("supply_uses", "supply_id"),
    "supplier": ("expenses", "supplier_id"),
    "expense_category": ("expenses", "category_id"),
    "money_account": ("account_movements", "account_id"),
}
_WRITTEN = f"""
    SELECT kind, CAST(record_id AS text) FROM audit_events WHERE {OWN} AND id > $2
    GROUP BY 1, 2 ORDER BY 2 DESC
"""


@dataclass(frozen=True)
class Records:
    """`new` and `busiest` hold ids by their part in the guards' story."""

    new: dict[str, Any]
    busiest: dict[str, str]
    by_kind: dict[str, list[str]]

    def like(self, parts: list[str]) -> list[str]:
        """The busiest for these parts, then the parts' own, then other new ones of their kinds."""
        own = [self.new[part] for part in parts if part in self.new]
        kin = [id for ids in self.by_kind.values() if set(own) & set(ids) for id in ids]
        return list(dict.fromkeys([*filter(None, map(self.busiest.get, parts)), *own, *kin]))


@contextmanager
def writing_up(book: Book, server_url: str) -> Iterator[Callable[[], Records]]:
    """Each call of what this yields adds one more set of records, as the guards do."""
    busiest = {
        part: str(row[0])
        for part, (table, column) in _BUSIEST.items()
        for row in query(
            book.url,
            f"""SELECT {column} FROM {table} WHERE {OWN} AND {column} IS NOT NULL
                AND CAST({column} AS text) <> '{walk_in.ID}'
                GROUP BY 1 ORDER BY count(*) DESC LIMIT 1""",
            book.code,
        )
    }
    with asyncio.Runner() as loop:
        held = AsyncExitStack()
        books = loop.run(_open(book, server_url, held))

        def write_up() -> Records:
            since, by_kind = clock.new_id(), defaultdict(list)
            loop.run(books.write_up())
            for kind, id in query(book.url, _WRITTEN, book.code, since):
                by_kind[kind].append(id)
            new = books.ids | {"user": str(books.staff["read_only"].user_id)}
            return Records(new, busiest, by_kind)

        try:
            yield write_up
        finally:
            loop.run(held.aclose())


async def _open(book: Book, server_url: str, held: AsyncExitStack) -> Books:
    db = await held.enter_async_context(Database(book.url))
    http = httpx2.AsyncClient(base_url=server_url, timeout=60, trust_env=False)
    farm = Farm()
    farm.server = SimpleNamespace(db=db, http=await held.enter_async_context(http))
    farm.code, farm.ctx = book.code, await farms.operate(db, book.code)
    owner = next(user for user in await users.list_all(farm.ctx) if user.email == book.email)
    farm.owner = await farm.token_for(owner.id)
    return await Books.open(farm, rounds=0)
