"""How a command reaches the books: `on_farm(code, users.list_all)` runs a service and returns."""

import asyncio
import os
import shlex
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, Unavailable
from cluckwork.core.inputs import invalid_input
from cluckwork.core.messages import msg
from cluckwork.db.database import Database, DatabaseUnavailable
from cluckwork.db.local import PostgresError
from cluckwork.db.local.cluster import Cluster
from cluckwork.db.migrate import count_farms, migrate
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


def on_database(work: Callable[[Database], Awaitable[R]], *, create: bool = False) -> R:
    """Only a command that may `create` the books runs where there are none."""
    settings = read_settings()

    async def run(url: str) -> R:
        await migrate(url)
        async with Database(url, site=settings.site()) as db:
            return await work(db)

    with settings.database() if create else existing_books(settings) as url:
        try:
            return asyncio.run(run(url))
        except DatabaseUnavailable as error:
            raise Unavailable(
                "unavailable",
                msg(
                    "The database went down or is too busy ({cause}). Try again.", cause=str(error)
                ),
            ) from error
        except Invalid as refusal:
            if refusal.code == "unknown_farm" and (hint := _demo_hint(settings)):
                raise PostgresError(f"{refusal}{hint}") from refusal
            raise


@contextmanager
def migrated(settings: Settings) -> Iterator[str]:
    with settings.database() as url:
        asyncio.run(migrate(url))
        yield url


@contextmanager
def existing_books(settings: Settings) -> Iterator[str]:
    """The database's URL. A mistyped folder or URL is refused, with nothing made there."""
    if not settings.database_url:
        require_data_folder(settings)
    with settings.database() as url:
        if asyncio.run(count_farms(url)) is None:
            raise no_books(settings)
        yield url


def require_data_folder(settings: Settings) -> None:
    with suppress(PermissionError):  # Opening the folder explains that.
        if not Cluster(settings.data_dir / "postgres").data.exists():
            raise no_books(settings)


def no_books(settings: Settings) -> PostgresError:
    place, setting = (
        ("the database", "DATABASE_URL")
        if settings.database_url
        else (settings.data_dir, "DATA_DIR")
    )
    return PostgresError(
        f"There are no farms in {place}. Check CLUCKWORK_{setting}, or start with "
        f"`cluckwork farm create` or `cluckwork restore`.{_demo_hint(settings)}"
    )


def _demo_hint(settings: Settings) -> str:
    if not os.path.isdir(settings.demo_dir):  # noqa: PTH112 (Path.is_dir can raise)
        return ""
    unset = "CLUCKWORK_DATABASE_URL= " if settings.database_url else ""
    return (
        "\nThe farm of `cluckwork demo` is kept apart from your own. To reach it, start the "
        f"command with: {unset}CLUCKWORK_DATA_DIR={shlex.quote(str(settings.demo_dir))}"
    )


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
