"""How clients reach the server's socket."""

import fcntl
import os
import re
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from cluckwork.db.local.cluster import DATABASE, PORT, SOCKET, USER, Cluster

MAX_SOCKET_PATH_BYTES = 103  # macOS; Linux allows 107
PLAIN_PATH = re.compile(r"[\w /.-]+", re.ASCII)  # clients split a host at commas and colons


@contextmanager
def socket_dir(cluster: Cluster) -> Iterator[Path]:
    """Yield the socket's folder, or a private link to it if clients cannot use its own path."""
    path = str(cluster.data / SOCKET)
    if PLAIN_PATH.fullmatch(path) and len(path) <= MAX_SOCKET_PATH_BYTES:
        yield cluster.data
        return
    # Not $TMPDIR, which may itself be too long.
    with tempfile.TemporaryDirectory(prefix="cluckwork-", dir="/tmp") as private:
        descriptor = os.open(private, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd's cleaner spares a locked folder
            link = Path(private, "socket")
            link.symlink_to(cluster.data)
            yield link
        finally:
            os.close(descriptor)


def url_of(host: Path) -> str:
    # The port is spelled out so that PGPORT cannot change the socket's name.
    return f"postgresql://{USER}@/{DATABASE}?host={quote(str(host))}&port={PORT}"


def ready_pid(host: Path) -> int | None:
    """Return the server's process id if it takes queries."""
    try:
        # A pid file can outlast its server, but not once a new one listens.
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(host / SOCKET))
        lines = (host / "postmaster.pid").read_bytes().splitlines()
    except OSError:
        return None
    return int(lines[0]) if lines and lines[-1].strip() == b"ready" else None
