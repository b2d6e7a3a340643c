"""One client's median times, against the targets for everyday questions."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from benchmarks import workloads
from benchmarks.client import NEW_PROTOCOL, Client, Request, tool_call
from benchmarks.run import Run
from benchmarks.samples import Samples, days_ago, last_year, samples_of
from benchmarks.servers import served
from benchmarks.tables import at_most, figure, show_table, spread
from benchmarks.timing import WARMING_CALLS, taking_turns

_PAGES = ["list_customers", "list_sales_orders", "list_order_payments", "list_customer_balances"]
_SEARCHES = {
    "a common word": ["bakery", "cafe", "market"],
    "a surname": ["okafor", "zhang", "lopez"],
    "one customer": ["Zoe Zhang Wholesale", "Maya Novak Deli", "Hugo Kim Inn"],
    "nobody": ["quixote", "zzz"],
}


def one_client(run: Run) -> None:
    with served(run.shelf, "large", "tenth") as ((large, on_large), (tenth, on_tenth)):
        large_calls = _calls(run, on_large, samples_of(large))
        tenth_calls = _calls(run, on_tenth, samples_of(tenth))

        def rows() -> Iterator[list[str]]:
            for name in filter(run.wants, large_calls):
                goal, requests = large_calls[name]
                times, tenth_times = taking_turns(
                    run.repeats, (on_large, requests), (on_tenth, tenth_calls[name][1])
                )
                growth = median(times) / median(tenth_times)
                flat = at_most(growth, 1.3) if name in _PAGES else ""
                verdict = at_most(median(times), goal)
                yield [name, spread(times), verdict, spread(tenth_times), figure(growth), flat]

        columns = ["Tool", "Large farm", "Target", "A tenth of it", "Growth", "Target"]
        show_table("Milliseconds for one client", columns, rows())


def name_search(run: Run) -> None:
    with served(run.shelf, "names") as ((book, client),):
        searches = {
            f"search for {what}": [tool_call("list_customers", {"search": each}) for each in texts]
            for what, texts in _SEARCHES.items()
        }
        names = [each["name"] for each in client.tool("list_customers").data["items"]]
        searches["an exact name"] = [tool_call("get_customer", {"customer": n}) for n in names]
        searches["suggestions for a misspelt name"] = [
            replace(tool_call("get_customer", {"customer": name[1:]}), tool_answer=b"Similar")
            for name in _SEARCHES["one customer"]
        ]

        def rows() -> Iterator[list[str]]:
            for name in filter(run.wants, searches):
                (times,) = taking_turns(run.repeats, (client, searches[name]))
                yield [name, spread(times), at_most(median(times), 10, 25)]

        title = f"Milliseconds to find a name among {book.farm.customers:,} customers"
        show_table(title, ["Asked", "Time", "Target"], rows())


def _calls(run: Run, client: Client, samples: Samples) -> dict[str, tuple[float, list[Request]]]:
    """Each question's target in milliseconds, and the requests that ask it."""
    walks, year = workloads.tool_walks(samples), last_year()

    def pages(tool: str) -> list[Request]:
        ask = workloads.ask_tool(tool, NEW_PROTOCOL)
        return workloads.reading(client, ask, walks[tool]).load.requests

    def each(tool: str, name: str, values: list[object]) -> list[Request]:
        return [tool_call(tool, {name: value}) for value in values]

    def by(tool: str, goal: float, groups: str) -> dict[str, tuple[float, list[Request]]]:
        return {
            f"{tool}, a year by {group}": (goal, [tool_call(tool, year | {"group_by": group})])
            for group in groups.split()
        }

    debtors, past_days = samples.debtors, [days_ago(days) for days in (30, 365, 1000)]
    payments = [
        workloads.payment(debtors[n % len(debtors)], "0.01", secrets.token_hex(8), NEW_PROTOCOL)
        for n in range(WARMING_CALLS + run.repeats)
    ]
    return {
        **{tool: (5, pages(tool)) for tool in _PAGES},
        "read_stock": (5, [tool_call("read_stock", {})]),
        "list_egg_lots": (5, each("list_egg_lots", "status", ["in_stock", "sellable", "any"])),
        **by("read_production", 50, "flock grade month"),
        "read_aging, today": (25, pages("read_aging")),
        "read_aging, a past date": (150, each("read_aging", "as_of", past_days)),
        "read_statement": (10, each("read_statement", "customer", samples.buyers)),
        "read_statement, the largest customer's last month": (
            10,
            [
                tool_call(
                    "read_statement",
                    {"customer": samples.largest_customer, "date_from": days_ago(30)},
                )
            ],
        ),
        **by("read_sales_summary", 150, "month customer product"),
        "record_payment": (10, payments),
    }
