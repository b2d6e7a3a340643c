"""`cluckwork serve`."""

import multiprocessing
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from cluckwork.cli.books import migrated, read_settings
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.settings import Settings, is_loopback

GRACE_SECONDS = 20
IDLE_SECONDS = 55

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks one.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes; about one for each core.")] = 1,
) -> None:
    """Migrate the database, then serve the pages, REST and MCP until stopped.

    A host beyond loopback needs `CLUCKWORK_PUBLIC_URL`.
    """
    settings = read_settings()
    if not settings.public_url and not is_loopback(host):
        raise Invalid(
            "public_url_needed",
            msg(
                "Serving on {host} needs CLUCKWORK_PUBLIC_URL: the https:// address "
                "that people use.",
                host=host,
            ),
        )
    with listening(host, port) as (listener, address), migrated(settings) as database_url:
        public_url = settings.public_url or address
        print(f"Serving {public_url} on {address}. Assistants use {public_url}/mcp.", flush=True)
        run_workers(listener, settings, database_url, public_url, workers)


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """Take the port before any slow work. Early callers wait in its queue."""
    family, in_url = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise Invalid(
            "cannot_listen",
            msg(
                "Cannot listen on {address}: {cause}. Choose another --port.",
                address=f"{in_url}:{port}",
                cause=cause,
            ),
        ) from error
    # Uvicorn raises the signal again once it has drained, and Postgres must be let go after that.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with listener:
        yield listener, f"http://{in_url}:{listener.getsockname()[1]}"


def run_workers(
    listener: socket.socket, settings: Settings, database_url: str, public_url: str, count: int = 1
) -> None:
    os.environ.update(
        CLUCKWORK_DATABASE_URL=database_url,
        CLUCKWORK_PUBLIC_URL=public_url,
        CLUCKWORK_LOG_LEVEL=settings.log_level,
    )
    config = uvicorn.Config(
        "cluckwork.app:worker",
        factory=True,
        workers=count,
        loop="uvloop",
        http="cluckwork.http.connections:ImpatientProtocol",
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_worker_healthcheck=60,
        callback_notify=_stop_if_orphaned,
        timeout_notify=0,
    )
    if count == 1:
        uvicorn.Server(config).run([listener])
        return
    with tempfile.TemporaryDirectory(prefix="cluckwork-metrics-") as shared_metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared_metrics
        supervisor = _Supervisor(config, sockets=[listener])
        supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise typer.Exit(STARTUP_FAILURE)


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # Or newcomers would queue on our copy of the socket, where nobody will answer them.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


async def _stop_if_orphaned() -> None:
    """Or the workers of a killed `serve` would keep its port for ever."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
