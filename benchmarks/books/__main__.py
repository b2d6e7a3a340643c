"""Run a command on a copy of a book: `python -m benchmarks.books large -- cluckwork serve`."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from benchmarks.books.plans import PASSWORD, plans
from benchmarks.books.shelf import Shelf, open_shelf


async def run_on_copy(shelf: Shelf, name: str, command: list[str]) -> int:
    async with shelf.copy(name) as book:
        farm = book.farm
        print(
            f"Database: {book.url}\nFarm: {farm.code}\nToken: {farm.token}\n"
            f"Sign in as {farm.email} with: {PASSWORD}",
            file=sys.stderr,
        )
        environment = os.environ | {"CLUCKWORK_DATABASE_URL": book.url}
        process = await asyncio.create_subprocess_exec(*command, env=environment)
        return await process.wait()


parser = argparse.ArgumentParser(prog="python -m benchmarks.books", description=__doc__)
parser.add_argument("--data-dir", type=Path, help="keep the books here, and reuse them")
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the books")
parser.add_argument("book", choices=plans(1))
parser.add_argument("command", nargs="+", help="gets the copy as CLUCKWORK_DATABASE_URL")
options = parser.parse_args()
with open_shelf(options.data_dir, options.scale) as shelf:
    sys.exit(asyncio.run(run_on_copy(shelf, options.book, options.command)))
