"""Each worker's part in the queue, which PgQueuer keeps in Postgres.

A schedule only enqueues: the work itself is a job like any other, which one worker takes.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial
from uuid import uuid4

import pgqueuer
from pgqueuer.models import Schedule
from pgqueuer.ports.repository import EntrypointExecutionParameter
from pgqueuer.types import QueueEntrypoint, QueueManagerId

from cluckwork.core import jobs
from cluckwork.core.discovery import SERVICE_PACKAGES, modules_of
from cluckwork.db.database import Database, DatabaseUnavailable
from cluckwork.http.telemetry import log_failure
from cluckwork.jobs import backups, chores
from cluckwork.jobs.attempts import attempt
from cluckwork.jobs.driver import PollingDriver

# Importing a module is what declares its jobs.
_DECLARING = [backups, chores, *modules_of(*SERVICE_PACKAGES)]

POLL = timedelta(seconds=2)
AT_ONCE = 4
TAKEN_FOR_DEAD = timedelta(seconds=20)
STOP_SECONDS = 5

# The key keeps a schedule from being enqueued again while its last run is waiting or running.
_ENQUEUE_SCHEDULED = """
    INSERT INTO pgqueuer (farm_id, entrypoint, dedupe_key, priority, status)
    SELECT id, CAST(:name AS text), concat_ws(' ', CAST(:name AS text), id), 0, 'queued'
    FROM ({}) AS farms ON CONFLICT DO NOTHING
"""
_ENQUEUE_FOR_FARMS = _ENQUEUE_SCHEDULED.format("SELECT id FROM farms WHERE NOT suspended")
_ENQUEUE_CHORE = _ENQUEUE_SCHEDULED.format("SELECT CAST(NULL AS uuid) AS id")


@asynccontextmanager
async def running(db: Database) -> AsyncIterator[None]:
    logging.getLogger("pgqueuer").setLevel(logging.CRITICAL)  # It would repeat every outage.
    stopping = asyncio.Event()
    tasks = [asyncio.create_task(_keep_up(part, db, stopping)) for part in (_work, _schedule)]
    try:
        yield
    finally:
        stopping.set()
        _, unfinished = await asyncio.wait(tasks, timeout=STOP_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.wait(tasks)


async def enqueue_scheduled(db: Database, name: str) -> None:
    statement = _ENQUEUE_CHORE if name in jobs.CHORES else _ENQUEUE_FOR_FARMS
    async with db.across_farms() as connection:
        await connection.execute(statement, name=name)


async def run_due(db: Database) -> None:
    """Run the jobs that are due, one after another, without a worker."""
    queries = pgqueuer.Queries(PollingDriver(db))
    names = {QueueEntrypoint(name): EntrypointExecutionParameter(0) for name in _names()}
    while due := await queries.dequeue(1, names, QueueManagerId(uuid4()), None, TAKEN_FOR_DEAD):
        if wait := await attempt(db, due[0]):
            await queries.retry_job(due[0], wait, None)
        else:
            await queries.log_jobs([(due[0], "successful", None)])


@jobs.chore("jobs.tidy")
async def _tidy(db: Database) -> None:
    async with db.across_farms() as connection:
        await connection.execute(
            "DELETE FROM pgqueuer_log WHERE created < now() - interval '1 day'"
        )
        # PgQueuer sets a job aside when Postgres was away as it tried to put the job back.
        await connection.execute(
            "UPDATE pgqueuer SET status = 'queued', dedupe_key = NULL WHERE status = 'failed'"
        )


def _names() -> list[str]:
    return [*jobs.JOBS, *jobs.FARM_SCHEDULES, *jobs.CHORES]


async def _keep_up(
    part: Callable[[Database, asyncio.Event], Awaitable[None]],
    db: Database,
    stopping: asyncio.Event,
) -> None:
    """PgQueuer's loops end at the first error, such as a restart of Postgres."""
    while not stopping.is_set():
        try:
            await part(db, stopping)
        except DatabaseUnavailable:
            pass
        except Exception as error:
            log_failure(error)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), POLL.total_seconds())


async def _work(db: Database, stopping: asyncio.Event) -> None:
    async def run(queued: pgqueuer.Job) -> None:
        try:
            wait = await attempt(db, queued)
        except asyncio.CancelledError:  # PgQueuer would drop a job that a shutdown cut short.
            wait = POLL
        if wait:
            raise pgqueuer.RetryRequested(wait)

    manager = pgqueuer.QueueManager(pgqueuer.Queries(PollingDriver(db)))
    manager.shutdown = stopping
    for name in _names():
        manager.entrypoint(name, on_failure="hold")(run)
    await manager.run(
        dequeue_timeout=POLL,
        batch_size=AT_ONCE // 2,
        max_concurrent_tasks=AT_ONCE,
        heartbeat_timeout=TAKEN_FOR_DEAD,
        log_aggregation_interval=timedelta(0),
    )


async def _schedule(db: Database, stopping: asyncio.Event) -> None:
    async def enqueue(name: str, _: Schedule) -> None:
        await enqueue_scheduled(db, name)

    scheduler = pgqueuer.SchedulerManager(pgqueuer.Queries(PollingDriver(db)))
    scheduler.shutdown = stopping
    for name, (cron, _) in (*jobs.FARM_SCHEDULES.items(), *jobs.CHORES.items()):
        await enqueue_scheduled(db, name)
        scheduler.schedule(name, cron, accepts_context=False)(partial(enqueue, name))
    await scheduler.run()
