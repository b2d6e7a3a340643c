"""Commands for the database as a whole."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from cluckwork.cli.books import migrated, read_settings
from cluckwork.db import backup as backups
from cluckwork.db.migrate import migrate as apply_revisions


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
