"""The sample farm's own data folder, which is kept between runs and caught up to the present."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from pathlib import Path

from pydantic import BaseModel
from rich.console import Console
from rich.progress import track

from cluckwork.core.access import SCOPES
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.db.database import Database
from cluckwork.db.local import local_postgres
from cluckwork.db.local.cluster import Cluster
from cluckwork.db.local.locks import is_free, locked
from cluckwork.db.migrate import migrate
from cluckwork.demo import cast, days
from cluckwork.demo.day import Day
from cluckwork.demo.opening import open_books, staff_of
from cluckwork.identity import passwords, tokens

EDITION = 2  # Raised when the days come to need something that older samples were not opened with.
_OUTDATED = "An earlier version made this sample, so no days are added. --reset makes a new one."


class Progress(BaseModel):
    edition: int = 1
    password: str
    first_run: date
    next_day: date


class Sample(BaseModel):
    database_url: str
    password: str
    token: str


@contextmanager
def sample_farm(folder: Path, reset: bool = False) -> Iterator[Sample]:
    cluster, saved = Cluster(folder / "postgres"), folder / "progress.json"
    with ExitStack() as held:
        try:
            cluster.make_folder()
        except OSError as error:
            raise Conflict(
                "no_folder",
                msg(
                    "Cannot make {folder}: {cause}. Set CLUCKWORK_DATA_DIR.",
                    folder=str(folder),
                    cause=str(error.strerror),
                ),
            ) from error
        with locked(folder / "seeding.lock"):
            earlier = None
            if saved.exists() and not reset:
                earlier = Progress.model_validate_json(saved.read_text())
            else:  # Which also clears away a first run that was cut short.
                _empty(cluster, saved)
            url = held.enter_context(local_postgres(folder))
            sample = asyncio.run(_bring_up_to_date(url, earlier, saved))
        yield sample


def _empty(cluster: Cluster, saved: Path) -> None:
    if not is_free(cluster.holders_lock):
        raise Conflict("demo_running", msg("The demo is running. Stop it, then try again."))
    with locked(cluster.keeper_lock):
        saved.unlink(missing_ok=True)
        shutil.rmtree(cluster.data, ignore_errors=True)


async def _bring_up_to_date(url: str, earlier: Progress | None, saved: Path) -> Sample:
    await migrate(url)
    async with Database(url) as db:
        if earlier:
            progress = earlier
        else:
            password = passwords.generate()
            today = await open_books(db, password)
            first_day = today - timedelta(cast.HISTORY_DAYS)
            progress = Progress(
                edition=EDITION, password=password, first_run=today, next_day=first_day
            )
        staff = await staff_of(db)
        owner = staff["owner"]
        # Today is left for the visitor to record.
        missing = range((owner.farm.today() - progress.next_day).days)
        terminal = Console(stderr=True)
        if progress.edition != EDITION:
            terminal.print(_OUTDATED)
            missing = range(0)
        if missing:
            await days.draft_missed_deliveries(owner)
        for _ in track(
            missing,
            "Writing the books",
            console=terminal,
            transient=True,
            disable=not terminal.is_terminal,
        ):
            day = Day(staff, progress.first_run, progress.next_day)
            progress.next_day += timedelta(1)
            if earlier:  # Half a day is a lesser harm than the same day twice.
                _save(progress, saved)
            await days.live(day)
        _save(progress, saved)
        token = tokens.NewToken(user=cast.email_of("owner"), scopes=list(SCOPES), label="Demo")
        secret = (await tokens.create(owner, token)).secret
    return Sample(database_url=url, password=progress.password, token=secret)


def _save(progress: Progress, file: Path) -> None:
    draft = file.with_suffix(".draft")
    draft.touch(0o600)
    draft.write_text(progress.model_dump_json())
    draft.replace(file)
