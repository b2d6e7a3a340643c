"""Every GET route and read-only tool, and the filters that change a tool's query."""

from collections.abc import Iterator
from typing import Any

from benchmarks.client import Request, http_call, tool_call
from benchmarks.samples import days_ago, last_year
from benchmarks.sections.wide.tour import API, Tour, app, filled, route_label, routes
from benchmarks.servers import METRICS_TOKEN
from cluckwork.web.places import PATHS

_API_PATHS = {kind: f"/{kind}s" for kind in PATHS} | {
    "sales_order": "/sales",
    "daily_entry": "/daily-entries",
    "egg_lot": "/stock/lots",
}
Case = tuple[str, str, dict[str, Any]]


def look_at_everything(tour: Tour) -> None:
    ids = {kind: tour.untimed(path, limit=1)["items"][0]["id"] for kind, path in _API_PATHS.items()}
    ids |= {"customer": tour.samples.largest_customer, "sales_order": tour.samples.paid_orders[0]}
    for tool, case, arguments in _tool_cases(ids):
        tour.look(f"tool {tool}", tool_call(tool, arguments), case)
    for path, case, query in _route_cases(ids):
        tour.look(route_label("GET", path), http_call("GET", path, query), case)
    metrics = Request("GET", "/metrics", {"Authorization": f"Bearer {METRICS_TOKEN}"})
    tour.look(route_label("GET", "/metrics"), metrics)

    values = {
        **{f"{PATHS[kind]}/{{id}}": id for kind, id in ids.items()},
        **{f"{API}{_API_PATHS[kind]}/{{id}}": id for kind, id in ids.items()},
        f"{API}/exports/{{data_set}}": "balances",
        "/static/{name}": "base.css",
    }
    for _, method, path in routes():
        label, (start, brace, _) = route_label(method, path), path.partition("}")
        if method == "GET" and label not in tour.visited and (not brace or start + brace in values):
            tour.look(label, Request("GET", filled(path, values.get(start + brace))))


def _route_cases(ids: dict[str, Any]) -> Iterator[Case]:
    yield f"{API}/trace", "", {"order_id": ids["sales_order"]}
    yield f"{API}/audit", "", {}
    yield f"{API}/audit", "of a rare kind", {"kind": "unit"}
    yield f"{API}/audit", "of an old day", {"date_from": days_ago(80), "date_to": days_ago(80)}
    yield "/customers/names", "", {"search": "okafor"}


def _tool_cases(ids: dict[str, Any]) -> Iterator[Case]:
    for name, served in app().state.tools.items():
        needs_arguments = served.input_schema.get("required") or name == "cluckwork_trace_eggs"
        if served.tool.read_only and not needs_arguments:
            yield name.removeprefix("cluckwork_"), "", {}
    customer, flock = {"customer": ids["customer"]}, {"flock": ids["flock"]}
    order, year = {"order": ids["sales_order"]}, last_year()
    for kind, id in ids.items():
        yield "read_history", f"of a {kind}", {"kind": kind, "id": id}
        if kind != "egg_lot":
            yield "list_allowed_transitions", f"of a {kind}", {"kind": kind, "id": id}
        if kind in ("flock", "egg_lot"):
            yield "list_movements", f"of a {kind}", {"kind": kind, "id": id}
    for tool in (
        "get_customer",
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
    ]:
        yield from ((tool, f"{name} {value}", {name: value}) for value in values)
    for tool, groups in {
        "read_sales_summary": ["day", "month", "customer", "product", "grade"],
        "read_production": ["flock", "grade", "day", "month"],
    }.items():
        yield from ((tool, f"a year by {by}", year | {"group_by": by}) for by in groups)
    yield "read_sales_summary", "who stopped", {"group_by": "customer", "stopped_only": True}
    yield "read_production", "missing days of a year", year | {"missing_only": True}
    yield "read_aging", "a year ago", {"as_of": days_ago(365)}
    yield "list_order_payments", "", order
    yield "trace_eggs", "of an order", order
    yield "trace_eggs", "of a flock's year", flock | year
