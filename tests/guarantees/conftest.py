from contextlib import asynccontextmanager

import pytest

from tests.support.postgres import connected
from tests.support.process import eventually

BLOCKED_BY_US = """
    SELECT count(*) FROM pg_locks
    WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))
"""


@pytest.fixture
def holding_up(database_url):
    """Lock a farm's row, so that its new customers wait. Yields a wait for the first of them."""

    @asynccontextmanager
    async def hold(farm):
        async with connected(database_url) as postgres, postgres.transaction():
            await postgres.execute("SELECT FROM farms WHERE code = $1 FOR UPDATE", farm.code)
            yield lambda: eventually(lambda: postgres.fetchval(BLOCKED_BY_US))

    return hold
