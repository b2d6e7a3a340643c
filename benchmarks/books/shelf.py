"""Books are built once, and each user gets a copy to write in."""

import asyncio
import hashlib
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import asyncpg

from benchmarks.books.filling import SCRIPTS, fill
from benchmarks.books.plans import Farm, plans
from cluckwork.core import clock
from cluckwork.db.local import local_postgres
from cluckwork.db.migrate import migrate


@dataclass(frozen=True)
class Book:
    url: str
    farm: Farm


def query(url: str, sql: str, *values: Any) -> list[asyncpg.Record]:
    async def fetch() -> list[asyncpg.Record]:
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(sql, *values)
        finally:
            await connection.close()

    return asyncio.run(fetch())


class Shelf:
    def __init__(self, server_url: str, scale: float) -> None:
        self.server_url = server_url
        self.plans = plans(scale)

    @contextmanager
    def copy(self, name: str) -> Iterator[Book]:
        with self.database(self._kept(name)) as url:
            yield Book(url, self.plans[name].farms[0])

    @contextmanager
    def database(self, template: str = "template0") -> Iterator[str]:
        name = f"copy_{secrets.token_hex(6)}"
        self._run(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        try:
            yield self._url(name)
        finally:
            self._run(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")

    def _kept(self, name: str) -> str:
        """The book's template. It is built again each day, since it must end today."""
        plan = self.plans[name]
        recipe = repr([plan, self.plans.get(plan.on_top_of or ""), SCRIPTS, clock.now().date()])
        template = f"book_{name}_{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
        found = self._run(f"SELECT datname FROM pg_database WHERE datname ~ '^book_{name}_'")
        kept = {row["datname"] for row in found}
        for stale in kept - {template}:
            self._run(f"DROP DATABASE {stale}")
        if template in kept:
            asyncio.run(migrate(self._url(template)))
            return template
        base = self._kept(plan.on_top_of) if plan.on_top_of else "template0"
        started = time.perf_counter()
        with self.database(base) as url:
            asyncio.run(migrate(url))
            asyncio.run(fill(url, plan.farms))
            self._run(f"ALTER DATABASE {urlsplit(url).path[1:]} RENAME TO {template}")
        print(f"Built the {name} book in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
        return template

    def _url(self, database: str) -> str:
        parts = urlsplit(self.server_url)
        return f"{parts.scheme}://{parts.netloc}/{database}?{parts.query}".removesuffix("?")

    def _run(self, sql: str) -> list[asyncpg.Record]:
        return query(self.server_url, sql)


@contextmanager
def open_shelf(data_dir: Path | None, scale: float) -> Iterator[Shelf]:
    """On Cluckwork's own Postgres, as it comes. With no folder, nothing is kept."""
    with ExitStack() as stack:
        if data_dir is None:
            data_dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cluckwork-")))
            data_dir.chmod(0o755)  # As root, Postgres runs as a user who must reach it.
        yield Shelf(stack.enter_context(local_postgres(data_dir)), scale)
