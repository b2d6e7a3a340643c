import asyncio
import io
import sys
from dataclasses import dataclass

import pytest

from cluckwork.cli import main
from tests.support.database import empty_database
from tests.support.server import serving


@dataclass
class Ran:
    status: int
    out: str
    error: str


@pytest.fixture
def cli(database_url, monkeypatch, capsys, tmp_path):
    """Run a command line on the tests' database. It must end with the status `expect`."""
    monkeypatch.setenv("CLUCKWORK_DATABASE_URL", database_url)
    monkeypatch.setenv("CLUCKWORK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it.

    def run():
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    async def cli(*arguments, stdin="", expect=0):
        monkeypatch.setattr(sys, "argv", ["cluckwork", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        code = await asyncio.to_thread(run)
        out, error = capsys.readouterr()
        ran = Ran(1, out, code) if isinstance(code, str) else Ran(code or 0, out, error)
        assert ran.status == expect, ran
        return ran

    return cli


@pytest.fixture
async def own_server(cli, postgres_url, monkeypatch):
    """A server on a database that no other test has touched, which the commands also use."""
    async with empty_database(postgres_url) as url:
        monkeypatch.setenv("CLUCKWORK_DATABASE_URL", url)
        await cli("migrate")
        async with serving(url) as server:
            yield server
