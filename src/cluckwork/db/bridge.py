"""Lets a synchronous library call our async services without blocking the event loop.

Code that runs under `await run_sync(function)` may call `await_(coroutine)`.
"""

from sqlalchemy.util import await_
from sqlalchemy.util import greenlet_spawn as run_sync

__all__ = ["await_", "run_sync"]
