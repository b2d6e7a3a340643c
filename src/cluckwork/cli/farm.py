"""`cluckwork farm`."""

from typing import Annotated

import typer

from cluckwork.cli.books import checked, on_database, on_farm
from cluckwork.cli.terminal import PasswordStdin, read_password, show_password, show_table
from cluckwork.identity import farms
from cluckwork.oversight.farm import NewFarm, open_farm

group = typer.Typer()

Code = Annotated[str, typer.Argument(help="The farm's short name, such as hilltop.")]


@group.command()
def create(
    code: Code,
    name: Annotated[str, typer.Option(help="The farm's full name.")],
    currency: Annotated[str, typer.Option(help="An ISO 4217 code, such as USD.")],
    timezone: Annotated[str, typer.Option(help="An IANA time zone, such as Asia/Manila.")],
    owner: Annotated[str, typer.Option(metavar="EMAIL", help="The first owner's email.")],
    owner_name: Annotated[str | None, typer.Option(help="The first owner's name.")] = None,
    locale: Annotated[str, typer.Option(help="How pages show numbers.")] = "en_US",
    password_stdin: PasswordStdin = False,
) -> None:
    """Create a farm with its first owner."""
    new = checked(
        NewFarm,
        code=code,
        name=name,
        currency=currency,
        timezone=timezone,
        locale=locale,
        owner=owner,
        owner_name=owner_name,
        password=read_password(password_stdin),
    )
    credentials = on_database(lambda db: open_farm(db, new), create=True)
    print(f"Created the farm {new.code}, owned by {new.owner}.")
    show_password(credentials)


@group.command("list")
def list_farms() -> None:
    """List every farm."""
    columns = ("code", "name", "currency", "timezone")
    show_table(
        (*columns, "status"),
        (
            (*(farm[column] for column in columns), "suspended" if farm["suspended"] else "active")
            for farm in on_database(farms.list_all)
        ),
    )


@group.command()
def suspend(code: Code) -> None:
    """Refuse the farm's sign-ins and tokens from the next call on. Its books are kept."""
    on_farm(code, farms.set_suspended, True)
    print(f"Suspended {code}.")


@group.command()
def resume(code: Code) -> None:
    """End a suspension."""
    on_farm(code, farms.set_suspended, False)
    print(f"Resumed {code}.")
