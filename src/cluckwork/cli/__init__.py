"""The `cluckwork` command."""

import gc
import sys
from collections.abc import Container
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated

import typer

from cluckwork.core.disk import refusing_when_full
from cluckwork.core.errors import Refusal
from cluckwork.db.local import PostgresError

# Each is a function or a group in this package, imported only when it is the one asked for.
COMMANDS = {
    "demo": ("demo:demo", "Serve a sample farm with a year of history."),
    "serve": ("serve:serve", "Migrate the database, then serve."),
    "call": ("call:call", "Call a tool through a server's MCP endpoint."),
    "farm": ("farm:group", "Create, list and suspend farms."),
    "user": ("user:group", "Manage a farm's users."),
    "token": ("token:group", "Manage personal tokens for REST and MCP."),
    "import": ("transfer:import_file", "Import a spreadsheet into a farm."),
    "imports": ("transfer:list_imports", "List a farm's imports."),
    "undo-import": ("transfer:undo_import", "Undo a whole import."),
    "export": ("transfer:export_file", "Export a farm's books as CSV or xlsx."),
    "backup": ("backups:backup", "Write every farm's books to one file."),
    "restore": ("backups:restore", "Fill the database from a backup."),
    "backups": ("backups:backups", "List the automatic backups."),
    "migrate": ("upkeep:migrate", "Bring the database up to this version's schema."),
    "verify": ("upkeep:verify", "Check balances and stock against the records."),
    "update-postgres": ("upkeep:update_postgres", "Update the Postgres that Cluckwork fetched."),
    "docs": ("docs:docs", "Regenerate the reference pages."),
}


def command_line(loaded: Container[str] = COMMANDS) -> typer.Typer:
    """The whole command line, in which commands that are not `loaded` have only a summary."""
    app = typer.Typer(
        name="cluckwork",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    for name, (target, summary) in COMMANDS.items():
        command = resolve_name(f"{__name__}.{target}") if name in loaded else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(command)
    return app


def main() -> None:
    gc.set_threshold(20_000)  # Most of a command's time is imports, which leave little garbage.
    try:
        with refusing_when_full():
            command_line(sys.argv[1:3])()
    except (Refusal, PostgresError) as refusal:
        sys.exit(f"Error: {refusal}")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cluckwork {version('cluckwork')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A sales and production book for egg farms, run by talking to an assistant."""
