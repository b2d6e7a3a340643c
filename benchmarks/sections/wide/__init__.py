"""Every tool, route, page and command, on a small and a large farm, slowest first."""

from statistics import median

from benchmarks.client import BenchmarkFailed
from benchmarks.run import Run
from benchmarks.sections.wide import accounts, reads, story, terminal
from benchmarks.sections.wide.desks import DESKS
from benchmarks.sections.wide.tour import Times, Tour, surface
from benchmarks.servers import served
from benchmarks.tables import at_most, figure, show_table, spread

_PAGE_MS = 100


def everything(run: Run) -> None:
    (small, _), (large, visited) = (_toured(run, name) for name in ("tenth", "large"))
    slowest_first = sorted(large, key=lambda label: -median(large[label]))
    show_table(
        "Milliseconds for everything, slowest first",
        ["What", "Large farm", "A tenth of it", "Growth", "Target"],
        (_row(label, large[label], small[label]) for label in slowest_first),
    )
    if missing := sorted(filter(run.wants, surface() - visited)):
        raise BenchmarkFailed(f"Add these to benchmarks/sections/wide: {'; '.join(missing)}")


def _toured(run: Run, book_name: str) -> tuple[Times, set[str]]:
    with served(run.shelf, book_name) as ((book, client),):
        tour = Tour(run, book, client)
        accounts.sign_in(tour)
        for _ in range(tour.repeats):
            for desk in DESKS:
                story.tell(tour, desk)
            accounts.manage(tour)
        reads.look_at_everything(tour)
        terminal.run_every_command(tour)
    return tour.times, tour.visited


def _row(label: str, large: list[float], small: list[float]) -> list[str]:
    verdict = at_most(median(large), _PAGE_MS) if label.startswith("page GET") else ""
    growth = figure(median(large) / median(small))
    return [f"`{label}`", spread(large), spread(small), growth, verdict]
