"""Run a command on a copy of a book: `python -m benchmarks.books large -- cluckwork serve`."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.books.plans import plans
from benchmarks.books.shelf import open_shelf

parser = argparse.ArgumentParser(prog="python -m benchmarks.books", description=__doc__)
parser.add_argument("--data-dir", type=Path, help="keep the books here, and reuse them")
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the books")
parser.add_argument("book", choices=plans(1))
parser.add_argument("command", nargs="+", help="gets the copy as CLUCKWORK_DATABASE_URL")
options = parser.parse_args()

with open_shelf(options.data_dir, options.scale) as shelf, shelf.copy(options.book) as book:
    print(
        f"Database: {book.url}\nFarm: {book.code}\nToken: {book.token}\n"
        f"Sign in as {book.email} with: {book.password}",
        file=sys.stderr,
    )
    environment = os.environ | {"CLUCKWORK_DATABASE_URL": book.url}
    sys.exit(subprocess.call(options.command, env=environment))
