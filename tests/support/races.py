"""Calls made at once, and how they ended."""

import asyncio
from collections import Counter

from tests.support.farm import Refused


async def outcome(call):
    try:
        await call
    except Refused as refused:
        return refused.code
    return "done"


async def race(*calls):
    return Counter(await asyncio.gather(*map(outcome, calls)))


async def until_blocked(tx, call):
    """Start a call, and return its task once it waits for this transaction or has ended."""
    task = asyncio.ensure_future(call)
    waiting = """SELECT count(*) FROM pg_locks
                 WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"""
    while not task.done() and not await tx.value(waiting):
        await asyncio.wait([task], timeout=0.005)
    return task
