"""Work that is done after a transaction, or by the clock. `cluckwork serve` runs it.

@job("documents.mail")
async def mail_document(tx: Tx, data: Mailing) -> None: ...

await mail_document.enqueue(tx, Mailing(...))

A job is a row that its service's own transaction inserts, so a dry run or a refusal leaves none.
It then runs in a transaction of its farm that also deletes that row, so what it writes is written
once. What it sends can be sent again if the server is killed between the sending and the commit.

Names are stored, and so are a job's data: keep both readable across an upgrade.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeAlias, TypeVar, get_type_hints

from pydantic import BaseModel

from cluckwork.core.transaction import Tx
from cluckwork.db.database import Database

M = TypeVar("M", bound=BaseModel)
FarmWork: TypeAlias = Callable[[Tx], Awaitable[None]]
Chore: TypeAlias = Callable[[Database], Awaitable[None]]

# The waits before each further attempt, which cover a night's outage of a mail server.
RETRY_WAITS = tuple(timedelta(minutes=minutes) for minutes in (0.1, 0.5, 2, 10, 60, 240, 720))

_ENQUEUE = """
    INSERT INTO pgqueuer (farm_id, entrypoint, payload, execute_after, priority, status)
    VALUES (:farm, :name, :payload, now() + :delay, 1, 'queued')
"""
_ENQUEUE_ONCE = """
    INSERT INTO pgqueuer (farm_id, entrypoint, execute_after, priority, status)
    SELECT :farm, :name, now(), 1, 'queued' WHERE NOT EXISTS (
        SELECT FROM pgqueuer WHERE farm_id = :farm AND entrypoint = :name AND execute_after = now())
"""


class GiveUp(Exception):
    """Raised by a job for which another attempt is pointless."""


@dataclass(frozen=True, slots=True)
class Job(Generic[M]):
    name: str
    work: Callable[[Tx, M], Awaitable[None]]
    on_failure: Callable[[Tx, M, Exception], Awaitable[None]] | None

    async def enqueue(self, tx: Tx, data: M, delay: timedelta = timedelta(0)) -> None:
        payload = data.model_dump_json(by_alias=True).encode()
        await tx.execute(_ENQUEUE, name=self.name, payload=payload, delay=delay)

    def read(self, payload: bytes) -> M:
        model: type[M] = get_type_hints(self.work)["data"]
        return model.model_validate_json(payload)


JOBS: dict[str, Job[Any]] = {}
FARM_SCHEDULES: dict[str, tuple[str, FarmWork]] = {}
CHORES: dict[str, tuple[str, Chore]] = {}


def job(
    name: str, *, on_failure: Callable[[Tx, Any, Exception], Awaitable[None]] | None = None
) -> Callable[[Callable[[Tx, M], Awaitable[None]]], Job[M]]:
    """Make a job of `work(tx, data)`. If it raises, it is rolled back and tried again later.

    `on_failure` is given the last error, in a transaction of its own, when the attempts are over.
    """

    def declare(work: Callable[[Tx, M], Awaitable[None]]) -> Job[M]:
        JOBS[_unused(name)] = declared = Job(name, work, on_failure)
        return declared

    return declare


def for_every_farm(name: str, cron: str = "0 * * * *") -> Callable[[FarmWork], FarmWork]:
    """Run `work(tx)` for each farm that is not suspended, on a schedule and as a server starts.

    The schedule is in UTC, so work that is due by a farm's own day runs hourly and reads
    `tx.today`. Runs that were missed are not made up: each does whatever is due by then.
    """

    def declare(work: FarmWork) -> FarmWork:
        FARM_SCHEDULES[_unused(name)] = cron, work
        return work

    return declare


async def run_soon(tx: Tx, name: str) -> None:
    """Run this farm's scheduled work after the commit too: once, however often it is asked."""
    await tx.execute(_ENQUEUE_ONCE, name=name)


def chore(name: str, cron: str = "*/10 * * * *") -> Callable[[Chore], Chore]:
    """Run `work(db)` once for the whole database, on a schedule and as a server starts."""

    def declare(work: Chore) -> Chore:
        CHORES[_unused(name)] = cron, work
        return work

    return declare


def _unused(name: str) -> str:
    if name in JOBS or name in FARM_SCHEDULES or name in CHORES:
        raise ValueError(f"Two jobs are named {name}.")
    return name
