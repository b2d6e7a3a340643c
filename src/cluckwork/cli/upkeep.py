"""Commands for the database as a whole."""

from typing import Annotated

import typer

from cluckwork.cli.books import migrated, no_books, on_database, read_settings, require_data_folder
from cluckwork.db.database import Database
from cluckwork.db.local import PostgresError
from cluckwork.db.local.cluster import Cluster
from cluckwork.identity import farms
from cluckwork.oversight import verification


def migrate() -> None:
    """Bring the database up to this version's schema. It is safe to run twice, or twice at once."""
    with migrated(read_settings()):
        print("The database is up to date.")


def update_postgres() -> None:
    """Fetch the latest minor release of the Postgres that Cluckwork fetched. Stop servers first."""
    settings = read_settings()
    if settings.database_url:
        raise PostgresError("CLUCKWORK_DATABASE_URL names a Postgres that Cluckwork does not run.")
    require_data_folder(settings)
    print(f"The books now use {Cluster(settings.data_dir.resolve() / 'postgres').update()}.")


def verify(
    farm: Annotated[str | None, typer.Option(metavar="CODE", help="Only this farm.")] = None,
) -> None:
    """Recompute balances and stock from the records, and exit with 1 on any difference."""

    async def all_agree(db: Database) -> bool:
        agree = True
        codes = [farm] if farm else [each["code"] for each in await farms.list_all(db)]
        if not codes:
            raise no_books(read_settings())
        for code in codes:
            differences = await verification.verify(await farms.operate(db, code))
            agree = agree and not differences
            for line in differences or ["the books agree with their records."]:
                print(f"{code}: {line}")
        return agree

    if not on_database(all_agree):
        raise typer.Exit(1)
