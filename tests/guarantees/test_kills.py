"""Acknowledged means stored. `KILLS=100` makes the long run, and `SEED` varies the moments."""

import asyncio
import os
import re
import signal
from contextlib import asynccontextmanager, suppress
from random import Random

import pytest

from cluckwork.db.database import Database
from cluckwork.db.local import local_postgres
from cluckwork.db.local.cluster import Cluster
from tests.guarantees.trade import Trade, everything
from tests.support.farm import Farm
from tests.support.mail import mail_server
from tests.support.postgres import connected
from tests.support.process import eventually, served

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


@asynccontextmanager
async def killable(folder):
    """A trade on a server and a Postgres of its own, a way to kill either, and the mail sent."""
    chance, cluster = Random(SEED), Cluster(folder / "postgres")

    async def strike(kill):
        await asyncio.sleep(chance.uniform(0, 0.02))
        await kill(server, url, cluster)

    with local_postgres(folder) as url:
        async with (
            mail_server() as mailbox,
            served(database_url=url, smtp_url=mailbox.url) as server,
            Database(url) as server.db,
        ):
            yield await Trade.open(await Farm.open(server)), strike, mailbox


async def all_mail_is_sent(trade):
    links = await everything(trade.farm.owner, "/shared-documents")
    assert len(links) == len(trade.mailed)
    assert {link["mail"] for link in links} <= {"queued", "retrying", "sent"}
    return all(link["mail"] == "sent" for link in links)


@pytest.mark.parametrize("kill", [kill_server, kill_postgres])
async def test_every_acknowledged_write_is_stored_once(kill, tmp_path):
    chance = Random(SEED)
    async with killable(tmp_path) as (trade, strike, mailbox):
        writes = [trade.mail, *trade.every_write()]
        async with trade.going_on(*[[trade.farm.owner]] * WRITERS, writes=writes):
            for _ in range(KILLS):
                # More than can have been answered before the last kill.
                await trade.after(WRITERS + chance.randint(1, 10))
                await strike(kill)
            await trade.after(WRITERS + 1)
        await trade.check()
        await eventually(lambda: all_mail_is_sent(trade))
    # A message can go twice, if the kill comes between sending it and recording that.
    arrived = [re.search(r"INV-\d+", message["Subject"])[0] for message in mailbox.messages]
    assert set(arrived) == set(trade.mailed) != set()
    assert trade.retries >= KILLS
    print(
        f"{KILLS} kills, {trade.writes} steps, {trade.retries} retries, {len(trade.invoices)} "
        f"invoices, {len(trade.mailed)} mailed in {len(arrived)} messages"
    )


async def test_racing_confirmations_leave_no_gap_or_repeat_in_the_numbers(tmp_path):
    async with killable(tmp_path) as (trade, strike, _):
        async with trade.going_on(*[[trade.farm.owner]] * 20, writes=[trade.confirm]):
            for kill in (kill_server, kill_postgres) * 2:
                await trade.after(40)
                await strike(kill)
            await trade.after(40)
        await trade.check()
    assert len(trade.invoices) >= 200
    assert trade.retries >= 4
