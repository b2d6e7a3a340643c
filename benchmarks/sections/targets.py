"""One client's median times, against the targets for everyday work."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from benchmarks import workloads
from benchmarks.client import NEW_PROTOCOL, Client, Request, http_call, tool_call
from benchmarks.figures import at_most, figure, spread
from benchmarks.run import Run
from benchmarks.samples import Samples, days_ago, last_year, samples_of
from benchmarks.servers import served
from benchmarks.timing import WARMING_CALLS, taking_turns

# A question's target in milliseconds, and the ways to ask it. The slowest way is reported.
Question = tuple[float, list[list[Request]]]

_PAGES = ["list_customers", "list_sales_orders", "list_order_payments", "list_customer_balances"]
_RARE_NAMES = ["Zoe Zhang Wholesale", "Maya Novak Deli", "Hugo Kim Inn"]
_SEARCHES = [["bakery", "cafe", "market"], ["okafor", "zhang"], _RARE_NAMES, ["quixote", "zzz"]]


def one_client(run: Run) -> None:
    columns = ["What", "Large farm", "A tenth of it", "Target"]
    run.report.table("targets", "Milliseconds for one client", columns, _rows(run))


def _rows(run: Run) -> Iterator[list[str]]:
    with served(run.shelf, "large", "tenth") as sides:
        large, tenth = (_questions(run, client, samples_of(book)) for book, client in sides)
        for name in filter(run.wants, large):
            yield from _row(run, name, [client for _, client in sides], [large[name], tenth[name]])
    with served(run.shelf, "names") as ((_, client),):
        for name, question in _searches(run).items():
            if run.wants(name):
                yield from _row(run, name, [client], [question])


def _row(
    run: Run, name: str, clients: Sequence[Client], questions: Sequence[Question]
) -> Iterator[list[str]]:
    with run.surviving(name):
        timed = [
            taking_turns(run.repeats, *zip(clients, ways, strict=True))
            for ways in zip(*(ways for _, ways in questions), strict=True)
        ]
        large, *tenth = max(timed, key=lambda times: median(times[0]))
        on_tenth = figure(median(tenth[0])) if tenth else ""
        yield [name, spread(large), on_tenth, at_most(median(large), questions[0][0])]


def _each(tool: str, name: str, values: Sequence[object], **more: Any) -> list[Request]:
    return [tool_call(tool, {name: value} | more) for value in values]


def _once(*tools: str, **arguments: Any) -> list[list[Request]]:
    return [[tool_call(tool, arguments)] for tool in tools]


def _year_by(tool: str, groups: str) -> list[list[Request]]:
    return [[tool_call(tool, last_year() | {"group_by": group})] for group in groups.split()]


def _questions(run: Run, client: Client, samples: Samples) -> dict[str, Question]:
    walks, debtors = workloads.tool_walks(samples), samples.debtors

    def pages(tool: str) -> list[Request]:
        ask = workloads.ask_tool(tool, NEW_PROTOCOL)
        return workloads.reading(client, ask, walks[tool]).load.requests

    payments = [
        workloads.payment(debtors[n % len(debtors)], "0.01", secrets.token_hex(8), NEW_PROTOCOL)
        for n in range(WARMING_CALLS + run.repeats)
    ]
    statements = [
        _each("read_statement", "customer", samples.buyers),
        _each("read_statement", "customer", [samples.largest_customer], date_from=days_ago(30)),
    ]
    papers = [
        [http_call("GET", f"/api/v1/sales/{id}/invoice.pdf", {}) for id in samples.paid_orders],
        [http_call("GET", f"/api/v1/customers/{samples.largest_customer}/statement.pdf", {})],
    ]
    past_days = [days_ago(days) for days in (30, 365, 1000)]
    return {
        "A page of customers, orders, an order's payments or balances": (5, [*map(pages, _PAGES)]),
        "Stock, or a page of lots": (5, _once("read_stock", "list_egg_lots")),
        "Aging today": (25, [pages("read_aging")]),
        "Aging on a past date": (150, [_each("read_aging", "as_of", past_days)]),
        "A customer's statement": (10, statements),
        "Cash, today or on a past date": (
            10,
            [*_once("read_cash"), _each("read_cash", "date", past_days)],
        ),
        "A day's deliveries": (20, _once("read_deliveries")),
        "Warnings for all flocks": (50, _once("read_flock_warnings")),
        "A forecast for all flocks": (50, _once("read_forecast")),
        "Today's summary": (100, _once("read_today")),
        "A year's production": (50, _year_by("read_production", "flock grade month")),
        "A year's sales": (150, _year_by("read_sales_summary", "month customer product")),
        "A year's profit": (100, _year_by("read_profit", "month category flock")),
        "An invoice or a statement as a PDF": (150, papers),
        "A payment dated today": (10, [payments]),
    }


def _searches(run: Run) -> dict[str, Question]:
    among = f"among {run.shelf.plans['names'].farms[0].customers:,} customers"
    misspelt = [
        replace(tool_call("get_customer", {"customer": name[1:]}), tool_answer=b"unknown_name")
        for name in _RARE_NAMES
    ]
    searches = [_each("list_customers", "search", texts) for texts in _SEARCHES]
    return {
        f"A search {among}": (10, searches),
        f"Suggestions for a misspelt name {among}": (25, [misspelt]),
    }
