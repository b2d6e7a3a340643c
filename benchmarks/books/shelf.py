"""Books are built once, and each user gets a copy to write in."""

import asyncio
import hashlib
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import asyncpg

from benchmarks.books import filling
from benchmarks.books.plans import PASSWORD, plans
from cluckwork.core import clock
from cluckwork.db.local import local_postgres
from cluckwork.db.migrate import migrate
from cluckwork.db.scripts import SCRIPTS


@dataclass(frozen=True)
class Book:
    """A database, and the owner of the farm that is measured in it."""

    url: str
    code: str
    email: str
    password: str
    token: str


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
    def copy(self, name: str, *, as_released: bool = False) -> Iterator[Book]:
        farm = self.plans[name].farms[0]
        with self.database(self._released(name) if as_released else self._current(name)) as url:
            yield Book(
                url=url, code=farm.code, email=farm.email, password=PASSWORD, token=farm.token
            )

    def upgrade_seconds(self, name: str) -> float:
        """How long the migrations took when this book was built."""
        comment = "SELECT shobj_description(oid, 'pg_database') FROM pg_database"
        return float(self._run(f"{comment} WHERE datname = '{self._current(name)}'")[0][0])

    @contextmanager
    def database(self, template: str = "template0") -> Iterator[str]:
        name = f"copy_{secrets.token_hex(6)}"
        self._run(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        try:
            yield self._url(name)
        finally:
            self._run(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")

    def _released(self, name: str) -> str:
        plan = self.plans[name]
        base = self._released(plan.on_top_of) if plan.on_top_of else "template0"
        return self._kept(
            f"released_{name}",
            base,
            [plan, filling.HELPERS, filling.RELEASED],
            lambda url: asyncio.run(filling.fill_as_released(url, plan.farms)),
        )

    def _current(self, name: str) -> str:
        plan = self.plans[name]
        farms = plan.farms + (self.plans[plan.on_top_of].farms if plan.on_top_of else ())

        def build(url: str) -> None:
            started = time.perf_counter()
            asyncio.run(migrate(url))
            self._run(f"COMMENT ON DATABASE {_name(url)} IS '{time.perf_counter() - started}'")
            asyncio.run(filling.add_later_records(url, farms))

        migrations = [path.read_text() for path in sorted(SCRIPTS.glob("versions/*.py"))]
        return self._kept(f"book_{name}", self._released(name), [migrations, filling.LATER], build)

    def _kept(self, name: str, base: str, recipe: object, build: Callable[[str], None]) -> str:
        """A template, built on `base`. It is built again each day, since a book must end today."""
        digest = hashlib.sha256(repr([base, recipe, clock.now().date()]).encode()).hexdigest()
        template = f"{name}_{digest[:12]}"
        found = self._run(f"SELECT datname FROM pg_database WHERE datname ~ '^{name}_'")
        kept = {row["datname"] for row in found}
        for stale in kept - {template}:
            self._run(f"DROP DATABASE {stale}")
        if template not in kept:
            started = time.perf_counter()
            with self.database(base) as url:
                build(url)
                self._run(f"ALTER DATABASE {_name(url)} RENAME TO {template}")
            print(f"Built {name} in {time.perf_counter() - started:.0f} s.", file=sys.stderr)
        return template

    def _url(self, database: str) -> str:
        parts = urlsplit(self.server_url)
        return f"{parts.scheme}://{parts.netloc}/{database}?{parts.query}".removesuffix("?")

    def _run(self, sql: str) -> list[asyncpg.Record]:
        return query(self.server_url, sql)


def _name(url: str) -> str:
    return urlsplit(url).path[1:]


@contextmanager
def open_shelf(data_dir: Path | None, scale: float) -> Iterator[Shelf]:
    """On Cluckwork's own Postgres, as it comes. With no folder, nothing is kept."""
    with ExitStack() as stack:
        if data_dir is None:
            data_dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cluckwork-")))
            data_dir.chmod(0o755)  # As root, Postgres runs as a user who must reach it.
        yield Shelf(stack.enter_context(local_postgres(data_dir)), scale)
