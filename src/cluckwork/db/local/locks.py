"""File locks. The system frees them when their process dies, so none is ever stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from fcntl import LOCK_EX, LOCK_SH
from pathlib import Path

__all__ = ["LOCK_EX", "LOCK_SH", "is_free", "locked", "try_locked"]


@contextmanager
def locked(path: Path, mode: int = LOCK_EX) -> Iterator[int]:
    """Wait for the lock. A child that inherits the descriptor keeps it after the block."""
    with _opened(path) as descriptor:
        fcntl.flock(descriptor, mode)
        yield descriptor


@contextmanager
def try_locked(path: Path, mode: int = LOCK_EX) -> Iterator[int | None]:
    """Like `locked`, but yield None instead of waiting."""
    with _opened(path) as descriptor:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            taken = False
        else:
            taken = True
        yield descriptor if taken else None


def is_free(path: Path, mode: int = LOCK_EX) -> bool:
    with try_locked(path, mode) as descriptor:
        return descriptor is not None


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
