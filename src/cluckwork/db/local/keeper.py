"""The process that runs Postgres for as long as anyone holds it.

It is apart from the holders because any of them may leave first, or be killed.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from cluckwork.db.local.account import as_owner_of, path_for_child
from cluckwork.db.local.cluster import PORT, SOCKET, Cluster
from cluckwork.db.local.locks import locked, try_locked

POLL_SECONDS = 0.05
MAX_LOG_BYTES = 10_000_000
FAST_SHUTDOWN = signal.SIGINT
PR_SET_PDEATHSIG = 1

# Given on the command line, which no configuration file overrides.
FIXED_SETTINGS = (
    "listen_addresses=",
    f"port={PORT}",
    "unix_socket_directories=.",  # relative, since a socket's path has a length limit
    "unix_socket_permissions=0700",
    "fsync=on",
)


def keep(cluster: Cluster, programs: Path) -> int:
    """Run Postgres until the last holder leaves or it ends by itself; return its exit status."""
    server = _start(cluster, programs)
    while server.poll() is None:
        with try_locked(cluster.holders_lock) as last_holder_left:
            if last_holder_left is not None:
                # Newcomers wait on the lock meanwhile, then start a keeper of their own.
                server.send_signal(FAST_SHUTDOWN)
                server.wait()
        _trim_log(cluster.log)
        if server.returncode is None:
            time.sleep(POLL_SECONDS)
    return server.returncode


def _start(cluster: Cluster, programs: Path) -> subprocess.Popen[bytes]:
    # Getting this lock proves that every process of the last server has gone.
    with locked(cluster.server_lock) as lock, path_for_child(cluster.data) as (path, descriptor):
        _forget_dead_server(cluster)
        server = subprocess.Popen(
            [programs / "postgres", "-D", path, *(f"--{setting}" for setting in FIXED_SETTINGS)],
            pass_fds=(lock, descriptor),
            preexec_fn=_stop_with_keeper,
            **as_owner_of(cluster.data),
        )
        cluster.server_lock.write_text(str(server.pid))
        return server


def _forget_dead_server(cluster: Cluster) -> None:
    """Remove our last server's pid files, which Postgres believes if the pid has been reused."""
    ours = cluster.server_lock.read_bytes()
    for file in (cluster.pid_file, cluster.data / f"{SOCKET}.lock"):
        if file.exists() and file.read_bytes().partition(b"\n")[0] == ours:
            file.unlink()


def _stop_with_keeper() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, FAST_SHUTDOWN)


def _trim_log(log: Path) -> None:
    if os.fstat(sys.stderr.fileno()).st_size > MAX_LOG_BYTES:
        shutil.copy(log, log.with_suffix(".log.old"))
        os.ftruncate(sys.stderr.fileno(), 0)


if __name__ == "__main__":
    sys.exit(keep(Cluster(Path(sys.argv[1])), Path(sys.argv[2])))
