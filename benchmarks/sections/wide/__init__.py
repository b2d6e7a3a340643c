"""Every tool, route, page and command, on three farms, slowest first.

The calls come from the guards' access matrix and from the app's own list of pages, so a new one is
timed as soon as it has its guard rows.
"""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.books.shelf import Book
from benchmarks.client import BenchmarkFailed
from benchmarks.figures import at_most, figure
from benchmarks.run import Run
from benchmarks.sections.wide import accounts, calls, filters, pages, terminal
from benchmarks.sections.wide.records import Records, writing_up
from benchmarks.sections.wide.tour import REFUSED, Tour, surface
from benchmarks.servers import CLUCKWORK, environment, launched, serving
from cluckwork.demo import cast
from cluckwork.demo.folder import sample_farm

_PAGE_MS = 100
_COLUMNS = ["What", "Large farm", "A tenth of it", "Demo farm", "Target"]
_SHOWN = {"command": 2, "tool": 2, "page GET": 3}


def everything(run: Run) -> None:
    tours = []
    for name in ("large", "tenth"):
        with run.shelf.copy(name) as book:
            tours.append(_toured(run, book, terminal.run_those_that_read_the_books))
    with run.surviving("The demo farm"), _demo_farm(run) as (book, seconds):
        tours.append(demo := _toured(run, book, terminal.run_every_command))
        demo.note("command demo", seconds * 1000)

    def slowest(label: str) -> float:
        return max(median(tour.times[label]) for tour in tours if label in tour.times)

    labels = sorted({label for tour in tours for label in tour.times}, key=slowest, reverse=True)
    shown = [
        label
        for kind, count in _SHOWN.items()
        for label in [each for each in labels if each.startswith(kind)][:count]
    ]
    run.report.table("everything", "Milliseconds for everything", _COLUMNS, _rows(labels, tours))
    run.report.table("slowest", "The slowest of each kind", _COLUMNS, _rows(shown, tours))
    opened = [label for label in labels if label.startswith("page GET")]
    run.report.text(
        "toured",
        f"It timed {len(labels):,} calls, {sum(each.endswith(REFUSED) for each in labels)} of them "
        f"only as far as a refusal. Of {len(opened)} pages, "
        f"{sum(slowest(each) > _PAGE_MS for each in opened)} took over {_PAGE_MS} ms.\n"
        f"A worker that had served all of them held {max(t.megabytes for t in tours):.0f} MB.",
    )
    visited = {label for tour in tours for label in tour.visited}
    if missing := sorted(filter(run.wants, surface() - visited - terminal.NOT_TIMED)):
        raise BenchmarkFailed(f"Add these to benchmarks/sections/wide: {'; '.join(missing)}")


def _toured(run: Run, book: Book, run_commands: terminal.Commands) -> Tour:
    with serving(book) as server, server.client() as client:
        tour = Tour(run, book, client)
        with writing_up(book, client.url) as write_up:
            records: Records = write_up()
            accounts.sign_in(tour)
            calls.call_every_row(tour, records)
            filters.try_filters(tour, records)
            with run.surviving("Managing accounts"):
                accounts.manage(tour)
            accounts.sign_in(tour)
            pages.open_every_page(tour, records)
            pages.send_every_form(tour, records, write_up)
        tour.megabytes = server.megabytes()
        with run.surviving("The commands"):
            run_commands(tour)
    return tour


@contextmanager
def _demo_farm(run: Run) -> Iterator[tuple[Book, float]]:
    """It grew call by call, unlike the generated books. Also gives the seconds that it took."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)  # As root, its Postgres runs as a user who must reach it.
        env = environment(run.shelf.server_url) | {"CLUCKWORK_DATA_DIR": name}
        with launched([*CLUCKWORK, "demo"], env) as server:
            seconds = server.ready_seconds
        with sample_farm(Path(name, "demo")) as sample:
            book = Book(
                url=sample.database_url,
                code=cast.CODE,
                email=cast.email_of("owner"),
                password=sample.password,
                token=sample.token,
            )
            yield book, seconds


def _rows(labels: Iterable[str], tours: list[Tour]) -> Iterator[list[str]]:
    for label in labels:
        times = [median(tour.times[label]) if label in tour.times else 0 for tour in tours]
        verdict = at_most(max(times), _PAGE_MS) if label.startswith("page GET") else ""
        cells = [figure(ms) if ms else "" for ms in times]
        yield [f"`{label}`", *cells, *[""] * (3 - len(cells)), verdict]
