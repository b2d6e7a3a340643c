"""A full disk, as a refusal."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from cluckwork.core.errors import Unavailable
from cluckwork.core.messages import msg


def is_full(error: BaseException | None) -> bool:
    """Libraries wrap the system's error in their own, so its causes are looked at too."""
    while error is not None:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return True
        error = error.__cause__ or error.__context__
    return False


@contextmanager
def refusing_when_full() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_full(error):
            raise
        raise Unavailable(
            "disk_full",
            msg(
                "The server's disk is full, so this was not done. What was stored before is safe. "
                "Free some space on the server, then try again."
            ),
        ) from error
