"""Importing and exporting through the command line."""

import csv
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.client import BenchmarkFailed
from benchmarks.commands import Finished, cluckwork
from benchmarks.run import Run
from benchmarks.samples import days_ago
from benchmarks.tables import at_most, figure, show_table

_LINES_EACH = 4


def import_and_export(run: Run) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for part in (_imports, _exports) for row in part(run, Path(folder)))
        show_table("Spreadsheets", ["Command", "Seconds", "Target", "Peak MB", "Target"], rows)


def write_invoices(path: Path, count: int, prefix: str = "INV") -> None:
    luck = random.Random(count)
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Invoice", "Customer", "Date", "Product", "Quantity", "Unit price"])
        for number in range(count):
            buyer = f"Buyer {luck.randrange(1 + count // 25)}"
            invoice = [f"{prefix}-{number}", buyer, days_ago(luck.randrange(1, 1000))]
            for product in luck.sample(range(20), _LINES_EACH):
                sheet.writerow([*invoice, f"Goods {product}", luck.randint(1, 16), "6.50"])


def write_paid_invoices(path: Path, count: int) -> None:
    """The most work for a row: each is an order, a payment and their allocation."""
    luck = random.Random(count)
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["Invoice", "Customer", "Date", "Amount", "Paid date"])
        for number in range(count):
            buyer, age = f"Buyer {luck.randrange(1 + count // 25)}", luck.randrange(30, 1000)
            sheet.writerow([f"INV-{number}", buyer, days_ago(age), "65.00", days_ago(age - 21)])


def _imports(run: Run, folder: Path) -> Iterator[list[str]]:
    if not run.wants("import"):
        return
    invoices = max(10, round(25_000 * run.scale))
    few, many = (_import(run, folder, count) for count in (invoices // 10, invoices))
    growth = many.seconds / few.seconds
    lines = invoices * _LINES_EACH
    yield [f"import {lines // 10:,} lines", figure(few.seconds), "", figure(few.megabytes), ""]
    yield [
        f"import {lines:,} lines",
        figure(many.seconds),
        f"{at_most(many.seconds, 45)}. {figure(growth)} times the row above, {at_most(growth, 12)}",
        figure(many.megabytes),
        at_most(many.megabytes, 300),
    ]
    paid = _import(run, folder, lines, write_paid_invoices)
    timed = [figure(paid.seconds), at_most(paid.seconds, 45)]
    name = f"import {lines:,} one-line invoices, each paid"
    yield [name, *timed, figure(paid.megabytes), at_most(paid.megabytes, 300)]


def _import(
    run: Run, folder: Path, invoices: int, write: Callable[[Path, int], None] = write_invoices
) -> Finished:
    write(path := folder / "invoices.csv", invoices)
    with run.shelf.copy("small") as book:
        done = cluckwork(book.url, "import", "invoices", path, f"--farm={book.code}", "--json")
    if json.loads(done.output)["created"] != invoices:
        raise BenchmarkFailed(f"Not all {invoices} invoices were imported: {done.output}")
    return done


def _exports(run: Run, folder: Path) -> Iterator[list[str]]:
    if not run.wants("export"):
        return
    with run.shelf.copy("large") as book:
        for data_set, suffix in [("invoices", "csv"), ("orders", "xlsx")]:
            output = f"--output={folder}/export.{suffix}"
            done = cluckwork(book.url, "export", data_set, f"--farm={book.code}", output)
            name = f"export {book.farm.orders:,} {data_set} as {suffix}"
            peak = done.megabytes
            yield [name, figure(done.seconds), "", figure(peak), at_most(peak, 200)]
