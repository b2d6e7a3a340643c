"""Whether a call costs more as the book grows, or as other farms join the database."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.client import Client, Request, tool_call
from benchmarks.run import Run
from benchmarks.samples import last_year, samples_of
from benchmarks.servers import served
from benchmarks.tables import at_most, figure, show_table, spread
from benchmarks.timing import Calls, taking_turns

_LISTS: dict[str, dict[str, Any]] = {
    "list_customers": {},
    "list_customer_balances": {},
    "list_sales_orders": {},
    "list_daily_entries": {},
    "list_egg_lots": {"status": "any"},
}


def keyset_pages(run: Run) -> None:
    with served(run.shelf, "tenth", "large") as sides:

        def rows() -> Iterator[list[str]]:
            for tool in filter(run.wants, _LISTS):
                first = [(client, [tool_call(tool, _LISTS[tool])]) for _, client in sides]
                yield [f"{tool}, first", *_compared(run, *first)]
                last = [(client, [_last_full_page(client, tool)]) for _, client in sides]
                yield [f"{tool}, last", *_compared(run, *last)]

        columns = ["Page", "A tenth", "Large farm", "Growth", "Target"]
        show_table("Milliseconds for a page, at ten times the book", columns, rows())


def sharing(run: Run) -> None:
    with served(run.shelf, "small", "shared") as ((book, alone), (_, shared)):
        samples = samples_of(book)
        calls = {
            **{tool: [filters] for tool, filters in _LISTS.items()},
            "list_order_payments": [{"order": id} for id in samples.paid_orders],
            "list_payments": [{}],
            "read_statement": [{"customer": id} for id in samples.buyers],
            "read_aging": [{}],
            "read_sales_summary": [last_year()],
            "read_production": [last_year()],
            "read_stock": [{}],
        }

        def rows() -> Iterator[list[str]]:
            for tool in filter(run.wants, calls):
                requests = [tool_call(tool, arguments) for arguments in calls[tool]]
                yield [tool, *_compared(run, (alone, requests), (shared, requests))]

        others = len(run.shelf.plans["shared"].farms) - 1
        title = f"Milliseconds for a small farm, beside the large one and {others:,} others"
        show_table(title, ["Tool", "Alone", "Sharing", "Growth", "Target"], rows())


def _last_full_page(client: Client, tool: str) -> Request:
    """A cursor cannot be made up, so this walks the whole list."""
    filters = last = position = _LISTS[tool]
    while cursor := client.tool(tool, **position, limit=100).data["next_cursor"]:
        last, position = position, filters | {"cursor": cursor}
    return tool_call(tool, last)


def _compared(run: Run, before: Calls, after: Calls) -> list[str]:
    small, large = taking_turns(run.repeats, before, after)
    growth = median(large) / median(small)
    return [spread(small), spread(large), figure(growth), at_most(growth, 1.1, 1.5)]
