"""Starting Cluckwork and its baselines, one worker each."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.books.shelf import Book, Shelf
from benchmarks.client import BenchmarkFailed, Client
from tests.upgrade import released

OURS = "Cluckwork"
CLUCKWORK = [sys.executable, "-m", "cluckwork"]
METRICS_TOKEN = "benchmark"
_UVICORN = [
    *(sys.executable, "-m", "uvicorn", "--loop=uvloop", "--http=httptools", "--no-access-log"),
    *("--log-level=warning", "--timeout-keep-alive=600", f"--app-dir={Path(__file__).parents[1]}"),
]
_COMMANDS = {
    OURS: [*CLUCKWORK, "serve"],
    "sdk": [*_UVICORN, "benchmarks.baselines.with_sdk:app"],
    "fastmcp": [*_UVICORN, "benchmarks.baselines.with_fastmcp:app"],
    "fastapi": [*_UVICORN, "benchmarks.baselines.with_fastapi:app"],
}


@dataclass(frozen=True)
class Server:
    port: int
    token: str
    process: psutil.Process
    ready_seconds: float

    @contextmanager
    def client(self) -> Iterator[Client]:
        client = Client(self.port, self.token)
        with closing(client.connection):
            yield client

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


def environment(database_url: str) -> dict[str, str]:
    """Every setting at its default, but for a rate limit that counts and is never reached."""
    others = {key: value for key, value in os.environ.items() if not key.startswith("CLUCKWORK_")}
    others.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each start would compile every library.
    return others | {
        "CLUCKWORK_DATABASE_URL": database_url,
        "CLUCKWORK_RATE_LIMIT": "100000000/minute",
        "CLUCKWORK_METRICS_TOKEN": METRICS_TOKEN,
        "CLUCKWORK_AUTOMATIC_BACKUPS": "false",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
    }


@contextmanager
def serving(book: Book, name: str = OURS) -> Iterator[Server]:
    with launched(_COMMANDS[name], environment(book.url), book.token) as server:
        yield server


@contextmanager
def serving_released(book: Book, folder: Path) -> Iterator[Server]:
    """Version 0.1.0, unpacked from the repository's history."""
    if not released.in_history("0.1.0"):
        raise BenchmarkFailed("Version 0.1.0 is not in this checkout's history.")
    released.unpack("0.1.0", folder)
    env = environment(book.url) | {"PYTHONPATH": str(folder / "src")}
    with launched(_COMMANDS[OURS], env, book.token) as server:
        yield server


@contextmanager
def served(shelf: Shelf, *book_names: str) -> Iterator[list[tuple[Book, Client]]]:
    """A copy of each book, with a client of a Cluckwork that serves it."""
    with ExitStack() as held:
        books = [held.enter_context(shelf.copy(name)) for name in book_names]
        servers = [held.enter_context(serving(book)) for book in books]
        clients = [held.enter_context(server.client()) for server in servers]
        yield list(zip(books, clients, strict=True))


@contextmanager
def launched(command: list[str], env: dict[str, str], token: str = "") -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    started = time.perf_counter()
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen([*command, f"--port={port}"], env=env, stdout=log, stderr=log) as process,
    ):
        try:
            while not _answers(port):
                if process.poll() is not None:
                    log.seek(0)
                    raise BenchmarkFailed(f"{command} did not start:\n{log.read().decode()}")
                time.sleep(0.01)
            yield Server(port, token, psutil.Process(process.pid), time.perf_counter() - started)
        finally:
            process.terminate()


def _answers(port: int) -> bool:
    """A baseline has no probe, and its 404 shows as well that it is serving."""
    with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/readyz")
        return connection.getresponse().status in (200, 404)
    return False
