"""Each row of the access matrix, through its route and its tool. Writes are dry runs."""

import secrets
from dataclasses import replace
from typing import Any

from benchmarks.client import Request, http_call, tool_call
from benchmarks.sections.wide.records import Records
from benchmarks.sections.wide.tour import API, Tour, route_label
from tests.guards.calls import Row, filled
from tests.guards.matrix import MATRIX


def call_every_row(tour: Tour, records: Records) -> None:
    choices = [records.new | records.busiest, records.new]
    for row in MATRIX:
        given = " ".join(row.given) if isinstance(row.given, dict) else ""
        label = route_label(row.route.method, row.route.path)
        tour.look(label, [_by_route(row, ids) for ids in choices], given)
        if row.call:
            tool, *fixed = row.call.split()
            case = " ".join([*(each for each in fixed if "@" not in each), given])
            tour.look(f"tool {tool}", [_by_tool(row, tool, ids) for ids in choices], case)


def _by_route(row: Row, ids: dict[str, Any]) -> Request:
    method, path = filled(row.request, ids).split()
    if isinstance(row.given, bytes):
        request = Request(method, API + path, {"Content-Type": "text/csv"}, row.given)
    else:
        request = http_call(method, API + path, filled(row.given, ids))
    return replace(request, path=f"{request.path}?dry_run=true") if row.writes else request


def _by_tool(row: Row, tool: str, ids: dict[str, Any]) -> Request:
    options = {"idempotency_key": secrets.token_hex(8)} if row.writes else {}
    return tool_call(tool, row.arguments(ids) | options)
