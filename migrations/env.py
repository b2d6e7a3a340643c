"""Runs revisions on the connection that Cluckwork hands over, or on the configured database."""

import asyncio

from alembic import context
from sqlalchemy import Connection

from cluckwork.db.revisions import sqlalchemy_transaction
from cluckwork.db.schema import metadata


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        # The queue's tables are a library's, and have no model here.
        include_name=lambda name, *_: not (name or "").startswith("pgqueuer"),
    )
    context.run_migrations()


async def run_on(url: str) -> None:
    async with sqlalchemy_transaction(url) as connection:
        await connection.run_sync(run)


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    from cluckwork.settings import Settings

    with Settings().database() as url:
        asyncio.run(run_on(url))
