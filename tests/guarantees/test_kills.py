"""Acknowledged means stored. `KILLS=100` makes the long run, and `SEED` varies the moments."""

import asyncio
import os
import signal
from contextlib import suppress
from random import Random

import pytest

from cluckwork.db.database import Database
from cluckwork.db.local import local_postgres
from cluckwork.db.local.cluster import Cluster
from tests.guarantees.trade import Trade
from tests.support.farm import Farm
from tests.support.postgres import connected
from tests.support.process import served

KILLS, SEED = int(os.environ.get("KILLS", 3)), int(os.environ.get("SEED", 0))
WRITERS = 6


async def kill_server(server, *_):
    await server.stop(signal.SIGKILL)
    await server.start()


async def kill_postgres(_, url, cluster):
    """All of its processes, so that none can finish a write. The launcher starts it again."""
    async with connected(url) as postgres:
        children = await postgres.fetchval("SELECT array_agg(pid) FROM pg_stat_activity")
    for pid in [int(cluster.pid_file.read_text().split()[0]), *children]:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("kill", [kill_server, kill_postgres])
async def test_every_acknowledged_write_is_stored_once(kill, tmp_path):
    chance, cluster = Random(SEED), Cluster(tmp_path / "postgres")
    with local_postgres(tmp_path) as url:
        async with served(database_url=url) as server, Database(url) as server.db:
            trade = await Trade.open(await Farm.open(server))
            async with trade.going_on(*[[trade.farm.owner]] * WRITERS):
                for _ in range(KILLS):
                    # More than can have been answered before the last kill.
                    await trade.after(WRITERS + chance.randint(1, 20))
                    await asyncio.sleep(chance.uniform(0, 0.02))
                    await kill(server, url, cluster)
                await trade.after(WRITERS + 1)
            await trade.check()
    assert trade.retries >= KILLS
    print(f"{KILLS} kills, {trade.writes} writes, {trade.retries} retries")
