"""Hold the local Postgres: start it or join it, and see that it stays up."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cluckwork.db.local.address import ready_pid, socket_dir, url_of
from cluckwork.db.local.cluster import Cluster
from cluckwork.db.local.errors import PostgresError
from cluckwork.db.local.locks import LOCK_SH, is_free, locked, try_locked

POLL_SECONDS = 0.01
WATCH_SECONDS = 0.25
RETRY_SECONDS = 5
IMPORT_ROOT = Path(__file__).parents[3]


@contextmanager
def local_postgres(data_dir: Path, major: int | None = None) -> Iterator[str]:
    """Yield the URL of the Postgres in `data_dir`, which runs until its last holder leaves.

    `major` chooses the version if there is no database there yet.
    """
    cluster = Cluster(data_dir.resolve() / "postgres", major)
    with ExitStack() as stack:
        try:
            cluster.make_folder()
            host = stack.enter_context(socket_dir(cluster))
            stack.enter_context(_holding(cluster))
            _ensure_ready(cluster, host)
        except OSError as error:
            raise PostgresError(
                f"Cannot keep a database in {data_dir}: {error}. "
                "Run as the folder's owner, or choose a folder that you can write to."
            ) from error
        stack.enter_context(_watching(cluster, host))
        yield url_of(host)


@contextmanager
def _holding(cluster: Cluster) -> Iterator[None]:
    try:
        with locked(cluster.holders_lock, LOCK_SH):
            yield
    finally:
        # The last to leave sees Postgres stop, so that the folder can then be copied or removed.
        with suppress(FileNotFoundError):
            while not is_free(cluster.keeper_lock) and not _has_holders(cluster):
                time.sleep(POLL_SECONDS)


def _has_holders(cluster: Cluster) -> bool:
    # Holders share the lock, whereas a keeper that is stopping has it to itself.
    return not is_free(cluster.holders_lock) and is_free(cluster.holders_lock, LOCK_SH)


@contextmanager
def _watching(cluster: Cluster, host: Path) -> Iterator[None]:
    """Bring Postgres back if it or its keeper is killed."""
    leaving = threading.Event()

    def watch() -> None:
        while not leaving.wait(WATCH_SECONDS):
            try:
                if is_free(cluster.keeper_lock):
                    _ensure_ready(cluster, host)
            except (PostgresError, OSError) as error:
                print(f"Postgres stopped and has not come back. {error}", file=sys.stderr)
                leaving.wait(RETRY_SECONDS)

    watcher = threading.Thread(target=watch, name="postgres-watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()


def _ensure_ready(cluster: Cluster, host: Path) -> None:
    keeper = None
    while True:
        if keeper is None:
            keeper = _start_keeper(cluster, host)
        elif keeper.poll() is not None:
            last_lines = cluster.log.read_text(errors="replace").splitlines()[-8:]
            raise PostgresError(
                f"Postgres did not start. Fix what it reports in {cluster.log}, and try again:\n"
                + "\n".join(last_lines)
            )
        if ready_pid(host):
            return
        time.sleep(POLL_SECONDS)


def _start_keeper(cluster: Cluster, host: Path) -> subprocess.Popen[bytes] | None:
    """Start a keeper, unless there is one or another holder is about to start it."""
    with try_locked(cluster.keeper_lock) as lock:
        if lock is None:
            return None
        _stop_orphan(cluster, host)
        programs = cluster.prepare(lock)
        cluster.log.touch(0o600)
        with cluster.log.open("ab") as log:
            keeper = subprocess.Popen(
                [sys.executable, "-m", "cluckwork.db.local.keeper", cluster.folder, programs],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=IMPORT_ROOT,
                pass_fds=(lock,),
                start_new_session=True,  # out of reach of the terminal's Ctrl-C
            )
    threading.Thread(target=keeper.wait, name="postgres-reaper", daemon=True).start()
    return keeper


def _stop_orphan(cluster: Cluster, host: Path) -> None:
    """Stop a server whose keeper was killed. Only Linux does so by itself."""
    while not is_free(cluster.server_lock):
        if pid := ready_pid(host):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
        time.sleep(POLL_SECONDS)
