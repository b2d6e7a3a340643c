"""Postgres refuses to run as root, so root runs it under an unprivileged account."""

import os
import pwd
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cluckwork.db.local.errors import PostgresError

ACCOUNTS = ("cluckwork", "postgres", "nobody")
HAS_PROC = sys.platform == "linux"


def is_root() -> bool:
    return os.geteuid() == 0


def unprivileged_ids() -> tuple[int, int]:
    for name in ACCOUNTS:
        with suppress(KeyError):
            account = pwd.getpwnam(name)
            return account.pw_uid, account.pw_gid
    raise PostgresError(
        "Postgres cannot run as root, and this machine has no account to run it under. "
        "Make one with `useradd --system cluckwork`."
    )


def hand_over(folder: Path) -> None:
    """Give the unprivileged account a folder of ours that root has just made or copied."""
    if is_root() and folder.stat().st_uid == 0:
        uid, gid = unprivileged_ids()
        # The folder itself comes last, so an interrupted run is repeated.
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, uid, gid, follow_symlinks=False)


def as_owner_of(folder: Path) -> dict[str, Any]:
    """Arguments for `subprocess` that run a server program as the folder's owner."""
    arguments: dict[str, Any] = {"cwd": "/", "env": {"LC_ALL": "C", "TZ": "UTC"}}
    if is_root():
        owner = folder.stat()
        arguments |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    return arguments


@contextmanager
def path_for_child(folder: Path) -> Iterator[tuple[str, int]]:
    """Yield a path to the folder for a child process, and a descriptor that it must inherit.

    A path through /proc/self/fd skips the folders above, so the unprivileged account can work
    inside /root without being let into it.
    """
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{descriptor}" if is_root() and HAS_PROC else str(folder), descriptor
    finally:
        os.close(descriptor)
