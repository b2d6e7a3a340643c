"""The filters and periods that change a read's query, on the book's busiest records."""

from collections.abc import Iterator
from typing import Any

from benchmarks.client import Request, http_call, tool_call
from benchmarks.samples import days_ago, last_year
from benchmarks.sections.wide.records import Records
from benchmarks.sections.wide.tour import API, Tour, route_label
from benchmarks.servers import METRICS_TOKEN

Case = tuple[str, str, dict[str, Any]]


def try_filters(tour: Tour, records: Records) -> None:
    for tool, case, arguments in _tool_cases(records.new | records.busiest):
        tour.look(f"tool {tool}", [tool_call(tool, arguments)], case)
    for path, case, query in _route_cases():
        tour.look(route_label("GET", path), [http_call("GET", path, query)], case)
    metrics = Request("GET", "/metrics", {"Authorization": f"Bearer {METRICS_TOKEN}"})
    tour.look(route_label("GET", "/metrics"), [metrics])


def _route_cases() -> Iterator[Case]:
    yield f"{API}/audit", "of a rare kind", {"kind": "unit"}
    yield f"{API}/audit", "of an old day", {"date_from": days_ago(80), "date_to": days_ago(80)}
    yield "/customers/names", "", {"search": "okafor"}
    yield "/search", "for a name", {"q": "okafor"}
    yield "/search", "for an unknown number", {"q": "9876543"}
    yield "/profit", "", {}
    yield "/profit", "of a year", last_year()


def _tool_cases(ids: dict[str, Any]) -> Iterator[Case]:
    customer, flock, year = {"customer": ids["customer"]}, {"flock": ids["flock"]}, last_year()
    for tool in (
        "list_prices",
        "list_sales_orders",
        "list_payments",
        "read_aging",
        "read_statement",
    ):
        yield tool, "of the largest customer", customer
    for tool in ("list_daily_entries", "list_egg_lots", "list_withdrawals", "read_production"):
        yield tool, "of a flock", flock
    for tool, name, values in [
        ("list_customers", "search", ["okafor", "nobody"]),
        ("list_customers", "status", ["archived"]),
        ("list_sales_orders", "status", ["draft", "confirmed", "voided"]),
        ("list_sales_orders", "unpaid", [True]),
        ("list_payments", "kind", ["credit_note", "refund"]),
        ("list_payments", "method", ["cash", "card"]),
        ("list_daily_entries", "status", ["draft", "voided"]),
        ("list_egg_lots", "status", ["withheld", "any"]),
        ("list_sales_orders", "order", ["00"]),
        ("list_customers", "phone", ["0142"]),
        ("list_prices", "date", [days_ago(0)]),
        ("read_aging", "sort", ["latest"]),
    ]:
        yield from ((tool, f"{name} {value}", {name: value}) for value in values)
    for tool, groups in {
        "read_sales_summary": ["day", "month", "customer", "product", "grade"],
        "read_production": ["flock", "grade", "day", "month"],
        "read_profit": ["month", "category", "flock"],
    }.items():
        yield from ((tool, f"a year by {by}", year | {"group_by": by}) for by in groups)
    yield "read_sales_summary", "who stopped", {"group_by": "customer", "stopped_only": True}
    yield "read_production", "missing days of a year", year | {"missing_only": True}
    yield "read_aging", "a year ago", {"as_of": days_ago(365)}
    yield "read_tax_summary", "of a year", year
    yield "trace_eggs", "of a flock's year", flock | year
