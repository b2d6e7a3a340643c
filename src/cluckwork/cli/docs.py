"""The command that keeps the reference pages equal to the code."""

from pathlib import Path
from typing import Annotated

import typer

from cluckwork.cli import reference
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import Joined, msg


def docs(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a page is stale.")
    ] = False,
    folder: Annotated[Path, typer.Option(help="Where the pages go.")] = Path("docs/reference"),
) -> None:
    """Write the reference of tools, access, commands, settings and limits from the code."""
    pages = {folder / name: text for name, text in reference.pages().items()}
    stale = [
        path
        for path, text in pages.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    ]
    if check and stale:
        raise Conflict(
            "stale", msg("Out of date: {pages}. Run `cluckwork docs`.", pages=Joined(tuple(stale)))
        )
    for path in stale:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(pages[path], encoding="utf-8")
        print(f"Wrote {path}.")
    print("The reference is up to date.")
