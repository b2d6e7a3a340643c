"""What several commands read from the terminal or show on it."""

import sys
from collections.abc import Iterable
from getpass import getpass
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cluckwork.identity.users import Credentials

PasswordStdin = Annotated[
    bool,
    typer.Option(
        "--password-stdin", help="Read the password from standard input instead of making one."
    ),
]


def read_password(from_stdin: bool) -> str | None:
    if not from_stdin:
        return None
    return getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")


def show_password(credentials: Credentials) -> None:
    if credentials.generated_password:
        print(f"Password: {credentials.generated_password}")
        print("It is shown only now, and must be changed at the first sign-in.")


def show_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=10_000).print(table)  # Wrapping would cut an id in two.
