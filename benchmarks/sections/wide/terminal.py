"""Every command, once each, from its start to its end or until it serves."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.books.shelf import query
from benchmarks.commands import cluckwork
from benchmarks.samples import OWN
from benchmarks.sections.wide.tour import Tour
from benchmarks.servers import serving
from benchmarks.sheets import new_customers

Commands = Callable[[Tour], None]

NOT_TIMED = {"command update-postgres"}  # It downloads Postgres.
_LAST_IMPORT = f"SELECT id FROM imports WHERE {OWN} ORDER BY id DESC LIMIT 1"


def run_those_that_read_the_books(tour: Tour) -> None:
    """The others take as long on any book."""
    if not tour.run.wants("command"):
        return
    farm = f"--farm={tour.book.code}"
    with tempfile.TemporaryDirectory() as name, tour.run.shelf.database() as empty:
        folder = Path(name)
        (folder / "customers.csv").write_bytes(new_customers())
        _run(tour, "import", "customers", folder / "customers.csv", farm)
        _run(tour, "imports", farm)
        _run(tour, "undo-import", query(tour.book.url, _LAST_IMPORT, tour.book.code)[0][0], farm)
        _run(tour, "export", "balances", farm, f"--output={folder}/balances.csv")
        _run(tour, "verify", farm)
        _run(tour, "backup", folder / "backup")
        _run(tour, "restore", folder / "backup", url=empty)
    with serving(tour.book) as server:
        tour.note("command serve", server.ready_seconds * 1000)


def run_every_command(tour: Tour) -> None:
    """Some need what others made, so they all run or none does."""
    if not tour.run.wants("command"):
        return
    run_those_that_read_the_books(tour)
    farm, email = f"--farm={tour.book.code}", "new@staff.example"
    _run(tour, "call", "get_farm", f"--url={tour.client.url}", f"--token={tour.book.token}")
    _run(tour, "user create", email, farm, "--role=sales")
    _run(tour, "user set-role", email, farm, "--role=worker")
    _run(tour, "user update", email, farm, "--name=Another")
    for step in ("assign-flocks", "disable", "enable", "reset-password", "reset-second-factor"):
        _run(tour, f"user {step}", email, farm)
    _run(tour, "token create", farm, f"--user={email}")
    _run(tour, "token revoke", tour.newest("token"), farm)
    for command in ("user list", "token list"):
        _run(tour, command, farm)
    new_farm = ["--name=Another", "--currency=USD", "--timezone=UTC", f"--owner={email}"]
    _run(tour, "farm create", "another", *new_farm)
    for command in ("farm suspend", "farm resume"):
        _run(tour, command, "another")
    for command in ("farm list", "migrate", "backups"):
        _run(tour, command)
    with tempfile.TemporaryDirectory() as folder:
        _run(tour, "docs", f"--folder={folder}")


def _run(tour: Tour, command: str, *arguments: object, url: str = "") -> None:
    with tour.run.surviving(f"cluckwork {command}"):
        seconds = cluckwork(url or tour.book.url, *command.split(), *arguments).seconds
        tour.note(f"command {command}", seconds * 1000)
