"""One typesetter process for each worker, started on first use.

Typst keeps about 10 MB for each 200 lines that it has set, and never hands that back. In a child
that is replaced after some work and that ends when idle, the memory does return.
"""

import asyncio
import atexit
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from cluckwork.core.errors import Unavailable
from cluckwork.core.messages import msg
from cluckwork.documents.pdf import typesetter

MAX_WAITING = 50
WORK_PER_PROCESS = 30_000  # Characters of input: about 25 short documents, or four long ones.


class Rejected(Exception):
    """Typst's own message, which may quote the input."""


class _Typesetter:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "typesetter")
        self._child: subprocess.Popen[bytes] | None = None
        self._work = self._waiting = 0
        atexit.register(self.stop)

    async def run(self, template: str, image: bytes, work: int, **options: Any) -> bytes:
        if self._waiting >= MAX_WAITING:
            raise _unavailable()
        self._waiting += 1
        try:
            loop, request = asyncio.get_running_loop(), (template, image, options)
            return await loop.run_in_executor(self._thread, self._exchange, request, work)
        finally:
            self._waiting -= 1

    def _exchange(self, request: object, work: int) -> bytes:
        for _ in range(2):  # The first may find that the child has just ended for being idle.
            child = self._child or self._start()
            assert child.stdin and child.stdout
            try:
                pickle.dump(request, child.stdin)
                child.stdin.flush()
                output, error = pickle.load(child.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.stop()
                continue
            self._work += work
            if self._work >= WORK_PER_PROCESS:
                self.stop()
                self._start()  # Now, so that the next document does not wait for it.
            if error:
                raise Rejected(error)
            return bytes(output)
        raise _unavailable()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._work = 0
        # -P keeps the script's folder off the path. A traceback could quote a document.
        self._child = subprocess.Popen(
            [sys.executable, "-P", typesetter.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def _unavailable() -> Unavailable:
    return Unavailable(
        "printing_unavailable",
        msg("The document could not be printed just now. Try again in a moment."),
        retry_after_seconds=5,
    )


TYPESETTER = _Typesetter()
