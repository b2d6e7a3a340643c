"""How a command reaches the books: `on_farm(code, users.list_all)` runs a service and returns."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, Unavailable
from cluckwork.core.inputs import invalid_input
from cluckwork.db.database import Database, DatabaseUnavailable
from cluckwork.db.migrate import migrate
from cluckwork.identity import farms
from cluckwork.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")
M = TypeVar("M", bound=BaseModel)

FarmOption = Annotated[str, typer.Option("--farm", metavar="CODE", help="The farm's code.")]


def on_farm(
    code: str,
    service: Callable[Concatenate[Context, P], Awaitable[R]],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """Run a service as the operator, who may do what the farm's owner may."""

    async def work(db: Database) -> R:
        return await service(await farms.operate(db, code), *args, **kwargs)

    return on_database(work)


def on_database(work: Callable[[Database], Awaitable[R]]) -> R:
    async def run(url: str) -> R:
        async with Database(url) as db:
            return await work(db)

    with migrated(read_settings()) as url:
        try:
            return asyncio.run(run(url))
        except DatabaseUnavailable as error:
            raise Unavailable(
                "unavailable", f"The database went down or is too busy ({error}). Try again."
            ) from error


@contextmanager
def migrated(settings: Settings) -> Iterator[str]:
    with settings.database() as url:
        asyncio.run(migrate(url))
        yield url


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        raise _refusal(error, lambda field: f"CLUCKWORK_{field.upper()}") from None


def checked(model: type[M], **values: Any) -> M:
    """A service's input, made from a command's arguments."""
    try:
        return model(**values)
    except ValidationError as error:
        raise _refusal(error, lambda field: field.replace("_", "-")) from None


def _refusal(error: ValidationError, spell: Callable[[str], str]) -> Invalid:
    return invalid_input(
        {**each, "loc": [spell(str(field)) for field in each["loc"][:1]]} for each in error.errors()
    )
