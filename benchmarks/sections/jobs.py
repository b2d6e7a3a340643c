"""Work that is large by nature: an upgrade, imports, exports, and a payment of many invoices."""

import json
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import sheets
from benchmarks.books.shelf import Book
from benchmarks.client import BenchmarkFailed, http_call, tool_call
from benchmarks.commands import Finished, cluckwork
from benchmarks.figures import at_most, figure
from benchmarks.run import Run
from benchmarks.samples import samples_of
from benchmarks.servers import served, serving, serving_released
from benchmarks.timing import taking_turns

Rows = Iterator[list[str]]


def large_jobs(run: Run) -> None:
    def rows(folder: Path) -> Rows:
        for job in (upgrade, sale, settling, imports, bank, exports):
            if run.wants(job.__name__):
                with run.surviving(job.__name__):
                    yield from job(run, folder)

    with tempfile.TemporaryDirectory() as folder:
        run.report.table("jobs", "Large jobs", ["What", "Measured", "Target"], rows(Path(folder)))


def upgrade(run: Run, _: Path) -> Rows:
    seconds = run.shelf.upgrade_seconds("large")
    yield ["Upgrade the large farm from 0.1.0", f"{figure(seconds)} s", at_most(seconds, 60)]


def sale(run: Run, folder: Path) -> Rows:
    """Through REST, whose transport has not changed, so that the sale itself is compared."""
    with (
        run.shelf.copy("large", as_released=True) as old_book,
        serving_released(old_book, folder) as old_server,
        old_server.client() as old,
        served(run.shelf, "large") as ((book, new),),
    ):
        lines = [{"product_id": "Large dozen", "quantity": 1}]
        sales = [
            http_call("POST", "/api/v1/sales", {"customer_id": id, "lines": lines, "confirm": True})
            for id in samples_of(book).buyers
        ]
        before, now = map(median, taking_turns(4 * run.repeats, (old, sales), (new, sales)))
    yield [
        "A sale, with 20 prices stored for each customer",
        f"{figure(now)} ms, {figure(now / before)} times the {figure(before)} ms of 0.1.0",
        at_most(now / before, 1.2),
    ]


def settling(run: Run, folder: Path) -> Rows:
    most, times = _scaled(run, 8_000, least=16), []
    with served(run.shelf, "small") as ((book, client),):
        for count in (most // 8, most):
            _import(book, folder, "invoices", sheets.debts(f"Debtor {count}", count))
            paying = {"customer": f"Debtor {count}", "amount": str(count), "allow_unusual": True}
            trial = {"dry_run": True, "idempotency_key": secrets.token_hex(8)}
            replies = [client.send(tool_call("record_payment", paying | trial)) for _ in range(3)]
            if replies[0].data["allocation_count"] != count:
                raise BenchmarkFailed(f"The payment did not settle {count} invoices.")
            times.append(median(reply.ms for reply in replies))
    growth = times[1] / times[0]
    yield [
        f"A payment that settles {most:,} invoices",
        f"{figure(times[1] / 1000)} s, {figure(growth)} times that for {most // 8:,}",
        at_most(growth, 8, 12),
    ]


def imports(run: Run, folder: Path) -> Rows:
    lines = _scaled(run, 25_000) * sheets.LINES_EACH
    for name, write, count, seconds in [
        ("invoice lines", sheets.invoices, lines // sheets.LINES_EACH, 15),
        ("one-line invoices, each paid", sheets.paid_invoices, lines, 45),
    ]:
        with run.shelf.copy("small") as book:
            done = _import(book, folder, "invoices", write(count))
        if json.loads(done.output)["created"] != count:
            raise BenchmarkFailed(f"Not all {count} invoices were imported: {done.output}")
        verdicts = f"{at_most(done.seconds, seconds)}; {at_most(done.megabytes, 300)}"
        yield [f"Import {lines:,} {name}", _cost(done), verdicts]


def bank(run: Run, folder: Path) -> Rows:
    count = _scaled(run, 10_000)
    with run.shelf.copy("large") as book:
        done = _import(book, folder, "bank", sheets.bank_statement(book, count))
        with serving(book) as server, server.client() as client:
            (times,) = taking_turns(run.repeats, (client, [tool_call("list_bank_lines", {})]))
    yield [
        f"Import and match {count:,} bank lines",
        f"{_cost(done)}; then {figure(median(times))} ms for a page of proposals",
        at_most(done.seconds, 10),
    ]


def exports(run: Run, folder: Path) -> Rows:
    with run.shelf.copy("large") as book:
        for data_set, suffix in [("invoices", "csv"), ("orders", "xlsx")]:
            output = f"--output={folder}/export.{suffix}"
            done = cluckwork(book.url, "export", data_set, f"--farm={book.code}", output)
            name = f"Export the large farm's {data_set} as {suffix}"
            yield [name, _cost(done), at_most(done.megabytes, 200)]


def _scaled(run: Run, count: int, least: int = 10) -> int:
    return max(least, round(count * run.scale))


def _import(book: Book, folder: Path, kind: str, rows: sheets.Rows) -> Finished:
    path = sheets.written(folder / f"{secrets.token_hex(4)}.csv", rows)
    return cluckwork(book.url, "import", kind, path, f"--farm={book.code}", "--json")


def _cost(done: Finished) -> str:
    return f"{figure(done.seconds)} s, {done.megabytes:.0f} MB"
