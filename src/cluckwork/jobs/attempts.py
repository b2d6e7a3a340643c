"""One attempt at one job from the queue."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pgqueuer

from cluckwork.core import jobs
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.database import BULK_WRITE, Database, DatabaseUnavailable
from cluckwork.http.telemetry import log, log_failure
from cluckwork.identity import farms

_CALLER = replace(farms.OPERATOR, name="Cluckwork", via="job")
_WAIT_FOR_DATABASE = timedelta(seconds=10)

_FARM_OF_JOB = "SELECT f.code FROM pgqueuer j JOIN farms f ON f.id = j.farm_id WHERE j.id = :id"
_FINISH = "DELETE FROM pgqueuer WHERE farm_id = :farm AND id = :id RETURNING true"


class _DoneElsewhere(Exception):
    """Another worker took this one for dead, and has run the job."""


async def attempt(db: Database, queued: pgqueuer.Job) -> timedelta | None:
    """Returns the wait before the next attempt, or None when there is to be none."""
    try:
        if declared := jobs.JOBS.get(queued.entrypoint):
            return await _attempt_job(db, queued, declared)
        if queued.entrypoint in jobs.CHORES:
            await jobs.CHORES[queued.entrypoint][1](db)
        else:
            await _once(db, queued, jobs.FARM_SCHEDULES[queued.entrypoint][1])
    except DatabaseUnavailable:
        return _WAIT_FOR_DATABASE
    except Exception as error:  # What runs on a schedule is next tried at its next time.
        _report(queued, error)
    return None


async def _attempt_job(
    db: Database, queued: pgqueuer.Job, declared: "jobs.Job[jobs.M]"
) -> timedelta | None:
    data = declared.read(queued.payload or b"")
    try:
        await _once(db, queued, lambda tx: declared.work(tx, data))
        return None
    except Exception as error:
        _report(queued, error)
        if queued.attempts < len(jobs.RETRY_WAITS) and not isinstance(error, jobs.GiveUp):
            return jobs.RETRY_WAITS[queued.attempts]
        last_error = error
    if on_failure := declared.on_failure:
        await _once(db, queued, lambda tx: on_failure(tx, data, last_error))
    return None


async def _once(db: Database, queued: pgqueuer.Job, work: Callable[[Tx], Awaitable[None]]) -> None:
    """Commit the work together with the job's removal from the queue, or not at all."""
    if farm := await db.look_up(_FARM_OF_JOB, id=queued.id):
        ctx = replace(await farms.operate(db, farm["code"]), caller=_CALLER)
        with suppress(_DoneElsewhere):
            async with transaction(ctx, BULK_WRITE) as tx:
                await work(tx)
                if not await tx.value(_FINISH, id=queued.id):
                    raise _DoneElsewhere


def _report(queued: pgqueuer.Job, error: Exception) -> None:
    log.warning("job_failed", job=queued.entrypoint, id=queued.id, attempt=queued.attempts + 1)
    log_failure(error)
