"""`cluckwork backup`, `restore` and `backups`."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cluckwork.cli.books import existing_books, on_database, read_settings
from cluckwork.cli.terminal import show_table
from cluckwork.core import clock
from cluckwork.db.backups import folder, status, taking
from cluckwork.db.backups.archive import Archive
from cluckwork.db.database import Database
from cluckwork.db.local import PostgresError
from cluckwork.db.migrate import count_farms
from cluckwork.identity import farms, users
from cluckwork.settings import Settings

_MOMENT = "%Y-%m-%d %H:%M UTC"


def backup(file: Annotated[Path, typer.Argument(help="Where to write the backup.")]) -> None:
    """Write one snapshot of every farm to a file. Servers can keep running."""
    settings = read_settings()
    with existing_books(settings) as url:
        taking.backup(asyncio.run(settings.direct_url(url)), file, settings.data_dir)
    print(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def restore(
    file: Annotated[Path, typer.Argument(help="A file from `cluckwork backup`.")],
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite", help="Replace every farm that the database has, after backing them up."
        ),
    ] = False,
    keep_access: Annotated[
        bool,
        typer.Option(
            "--keep-access",
            help="Keep the sessions, tokens, connected apps and shared links of farms that the "
            "database does not have. For moving to another machine with a backup just taken.",
        ),
    ] = False,
) -> None:
    """Replace the books with a backup's and migrate them, all or nothing.

    A farm that the database already has keeps its users, passwords and tokens as they are now.
    """
    from cluckwork.db.backups import restoring  # It loads Alembic.

    settings = read_settings()
    archive = Archive(file, settings.data_dir)
    restoring.check_version(archive)
    with settings.database() as url:
        if overwrite and asyncio.run(count_farms(url)):
            print(f"The books as they were are kept in {_back_up_first(url, settings)}.")
        from_backup = asyncio.run(
            restoring.restore(url, archive, overwrite=overwrite, keep_access=keep_access)
        )
        print(f"Restored {file}.")
        if from_backup:
            if not keep_access:
                print("Sessions, tokens, connected apps and shared links have ended.")
            print("These people can sign in, with the passwords that they had at the time:")
            people = on_database(partial(_who_can_sign_in, from_backup))
            show_table(("farm", "email", "role"), people)
            print("Use `cluckwork user disable` for anyone who should not.")


def _back_up_first(url: str, settings: Settings) -> Path:
    try:
        file = folder.new_file(settings.backups, clock.now(), folder.BEFORE_RESTORE)
        taking.backup(asyncio.run(settings.direct_url(url)), file, settings.data_dir)
    except (PostgresError, OSError) as error:
        raise PostgresError(
            "Nothing was restored, because the present books could not be backed up first. Set "
            "CLUCKWORK_BACKUP_DIR to a folder with room, or restore into a new data folder or "
            f"database.\n{error}"
        ) from error
    return file


async def _who_can_sign_in(codes: list[str], db: Database) -> list[tuple[str, str, str]]:
    return [
        (farm["code"], user.email, user.role)
        for farm in await farms.list_all(db)
        if farm["code"] in codes and not farm["suspended"]
        for user in await users.list_all(await farms.operate(db, farm["code"]))
        if not user.disabled
    ]


def backups(
    update: Annotated[
        bool, typer.Option("--update", help="First take and check what is due, as `serve` does.")
    ] = False,
) -> None:
    """List the automatic backups, newest first, and exit with 1 if the last attempt failed."""
    settings = read_settings()
    if update:
        from cluckwork.jobs import backing_up

        on_database(partial(backing_up.update, settings=settings))
    found = folder.listed(settings.backups) + folder.listed(settings.backups, folder.BEFORE_RESTORE)
    if found:
        show_table(
            ("taken", "bytes", "file"),
            ((f"{b.taken_at:{_MOMENT}}", f"{b.file.stat().st_size:,}", b.file) for b in found),
        )
    else:
        print(f"There are no backups in {settings.backups}. `cluckwork serve` takes them.")
    try:
        report = on_database(status.read)
    except PostgresError as error:
        if not found:
            raise
        print(error)  # The list matters most when the database is lost.
        return
    if report.checked_at:
        print(f"A backup was last restored and verified on {report.checked_at:{_MOMENT}}.")
    if report.failure:
        raise PostgresError(f"The last attempt failed. {report.failure_detail}")
