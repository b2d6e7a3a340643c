"""Whether a call costs more as the book grows, or as other farms join the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

from benchmarks.client import Client, Request, tool_call
from benchmarks.figures import at_most, figure
from benchmarks.run import Run
from benchmarks.samples import last_year, samples_of
from benchmarks.servers import served
from benchmarks.timing import Calls, taking_turns

_LISTS: dict[str, dict[str, Any]] = {
    "list_customers": {},
    "list_customer_balances": {},
    "list_sales_orders": {},
    "list_payments": {},
    "list_daily_entries": {},
    "list_egg_lots": {"status": "any"},
    "list_prices": {},
    "list_expenses": {},
}
_DEEPEST_PAGE = 100


@dataclass(frozen=True)
class Pair:
    call: str
    before_ms: float
    after_ms: float

    @property
    def growth(self) -> float:
        return self.after_ms / self.before_ms

    def cells(self) -> list[str]:
        figures = map(figure, (self.before_ms, self.after_ms, self.growth))
        return [self.call, *figures, at_most(self.growth, 1.1, 1.5)]


def as_the_book_grows(run: Run) -> None:
    others = len(run.shelf.plans["shared"].farms)  # Less itself, and with the farm beneath.
    cases = {
        "Ten times the book": list(_larger_book(run)),
        f"A small farm, joined by {others:,} others": list(_neighbours(run)),
    }
    columns = ["Call", "Before", "After", "Growth", "Target"]
    for case, pairs in cases.items():
        run.report.table("pairs", f"Milliseconds. {case}", columns, map(Pair.cells, pairs))
    run.report.table(
        "growth",
        "Milliseconds as the book grows",
        ["Change", "Calls", "Median growth", "The worst", *columns[1:]],
        (
            [
                case,
                len(pairs),
                figure(median(pair.growth for pair in pairs)),
                *max(pairs, key=lambda pair: pair.growth).cells(),
            ]
            for case, pairs in cases.items()
            if pairs
        ),
    )


def _larger_book(run: Run) -> Iterator[Pair]:
    with served(run.shelf, "tenth", "large") as sides:
        for tool in filter(run.wants, _LISTS):
            first = [(client, [tool_call(tool, _LISTS[tool])]) for _, client in sides]
            yield _compared(run, f"`{tool}`", *first)
            deep = [(client, [_deep_page(client, tool)]) for _, client in sides]
            yield _compared(run, f"`{tool}`, a deep page", *deep)


def _neighbours(run: Run) -> Iterator[Pair]:
    with served(run.shelf, "small", "shared") as ((book, alone), (_, shared)):
        samples = samples_of(book)
        calls = {
            **{tool: [filters] for tool, filters in _LISTS.items()},
            "list_order_payments": [{"order": id} for id in samples.paid_orders],
            "read_statement": [{"customer": id} for id in samples.buyers],
            **{f"read_{report}": [{}] for report in ("aging", "stock", "cash", "today")},
            **{f"read_{each}": [last_year()] for each in ("sales_summary", "production", "profit")},
        }
        for tool in filter(run.wants, calls):
            requests = [tool_call(tool, arguments) for arguments in calls[tool]]
            yield _compared(run, f"`{tool}`", (alone, requests), (shared, requests))


def _deep_page(client: Client, tool: str) -> Request:
    """The hundredth long page, or the last full one. A cursor cannot be made up, so this walks."""
    filters = last = position = _LISTS[tool]
    for _ in range(_DEEPEST_PAGE):
        if not (cursor := client.tool(tool, **position, limit=100).data["next_cursor"]):
            break
        last, position = position, filters | {"cursor": cursor}
    return tool_call(tool, last)


def _compared(run: Run, call: str, before: Calls, after: Calls) -> Pair:
    return Pair(call, *map(median, taking_turns(run.repeats, before, after)))
