"""The chore that sees to automatic backups, and tells the owners when they fail."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from cluckwork.core import clock, mail
from cluckwork.core.jobs import chore, job
from cluckwork.core.transaction import Tx, transaction
from cluckwork.db.backups import folder, status
from cluckwork.db.backups.status import Status
from cluckwork.db.database import Database
from cluckwork.http.telemetry import log
from cluckwork.identity import farms, users

# A little under a day, or each backup would come one run of the chore later than the last.
BACKUP_EVERY = timedelta(hours=23, minutes=55)
CHECK_EVERY = timedelta(days=7)
LONGEST_RUN = timedelta(hours=6)


def last_taken(backup_dir: Path) -> datetime | None:
    """A file from the future was named by a wrong clock, and must not hold up the next."""
    moments = (saved.taken_at for saved in folder.listed(backup_dir))
    return next((moment for moment in moments if moment <= clock.now()), None)


def is_due(last: datetime | None, every: timedelta) -> bool:
    return last is None or clock.now() - last >= every


@chore("backups.update")
async def _update(db: Database) -> None:
    if db.site.backup_dir is None or not (all_farms := await farms.list_all(db)):
        return
    before, taken_at = await status.read(db), last_taken(db.site.backup_dir)
    # A check is heavy work, so one that failed waits for the next day's backup.
    wants_check = is_due(before.checked_at, CHECK_EVERY) and not before.failure
    if not (is_due(taken_at, BACKUP_EVERY) or wants_check or taken_at != before.taken_at):
        return
    succeeded = await _run_command()
    after = await status.read(db)
    if not succeeded and not after.failure:
        after.failure, after.failure_detail = "not_taken", "`cluckwork backups --update` failed."
        await status.store(db, after)
    if after.failure:
        log.error("backup_failed", cause=after.failure)
    if after.failure and not before.failure and db.site.sends_mail:
        for farm in all_farms:
            if not farm["suspended"]:
                await _tell_owners(db, farm["code"], after)


async def _run_command() -> bool:
    """In a process of its own, whose memory goes with it, and which a shutdown can end."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "cluckwork", "backups", "--update"),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), LONGEST_RUN.total_seconds())
        return process.returncode == 0
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)
            await process.wait()


class FailureNotice(BaseModel):
    to: str
    taken_at: datetime | None


async def _tell_owners(db: Database, code: str, failed: Status) -> None:
    ctx = await farms.operate(db, code)
    owners = [each for each in await users.list_all(ctx) if each.role == "owner"]
    async with transaction(ctx) as tx:
        for owner in owners:
            if not owner.disabled:
                await mail_owner.enqueue(
                    tx, FailureNotice(to=owner.email, taken_at=failed.taken_at)
                )


@job("backups.mail_owner")
async def mail_owner(tx: Tx, data: FailureNotice) -> None:
    last = f"The last one was taken on {data.taken_at:%Y-%m-%d}. " if data.taken_at else ""
    await mail.send(
        tx.site,
        to=data.to,
        subject=f"The backup of {tx.farm.name} failed",
        text=f"Cluckwork could not take or check its automatic backup. {last}"
        "Your books are unchanged.\n\n"
        f"See {tx.site.public_url}/settings, or run `cluckwork backups` on the server "
        "to learn the cause.\n",
    )
