"""Commands for the database as a whole."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from cluckwork.cli.books import migrated, on_database, read_settings
from cluckwork.db import backup as backups
from cluckwork.db.database import Database
from cluckwork.db.migrate import migrate as apply_revisions
from cluckwork.identity import farms
from cluckwork.oversight import verification


def migrate() -> None:
    """Bring the database up to this version's schema. It is safe to run twice, or twice at once."""
    with migrated(read_settings()):
        print("The database is up to date.")


def backup(file: Annotated[Path, typer.Argument(help="Where to write the backup.")]) -> None:
    """Write one snapshot of every farm to a file. Servers can keep running."""
    settings = read_settings()
    with settings.database() as url:
        backups.backup(url, file, settings.data_dir)
    print(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def restore(
    file: Annotated[Path, typer.Argument(help="A file from `cluckwork backup`.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace every farm that the database has.")
    ] = False,
) -> None:
    """Make the database equal a backup, all or nothing, then migrate it."""
    settings = read_settings()
    with settings.database() as url:
        backups.restore(url, file, settings.data_dir, overwrite=overwrite)
        asyncio.run(apply_revisions(url))
    print(f"Restored {file}.")


def verify(
    farm: Annotated[str | None, typer.Option(metavar="CODE", help="Only this farm.")] = None,
) -> None:
    """Recompute balances and stock from the records, and exit with 1 on any difference."""

    async def all_agree(db: Database) -> bool:
        agree = True
        for code in [farm] if farm else [each["code"] for each in await farms.list_all(db)]:
            differences = await verification.verify(await farms.operate(db, code))
            agree = agree and not differences
            for line in differences or ["the books agree with their records."]:
                print(f"{code}: {line}")
        return agree

    if not on_database(all_agree):
        raise typer.Exit(1)
