"""A worker's memory after a mixed load, and the time from starting to answering."""

import random
from statistics import median

from benchmarks import workloads
from benchmarks.client import NEW_PROTOCOL, PROTOCOLS, Client, tool_call, tools_list
from benchmarks.figures import at_most, figure, spread
from benchmarks.load import FRESH_KEY, Load, apply
from benchmarks.run import Run
from benchmarks.samples import Samples, last_year, samples_of
from benchmarks.servers import serving

_RESTARTS = 3
# Writes change the pages, so a reply is checked for success alone: a tool's, or a REST page's.
_SUCCESS = [b'"structuredContent":{', b'{"items":[']


def memory_and_restart(run: Run) -> None:
    with run.shelf.copy("large") as book:
        with serving(book) as server:
            at_start = server.megabytes()
            with server.client() as client:
                client.send(tools_list())
                load = _mixed_load(client, samples_of(book))
            calls = apply(load, server, run.memory_seconds / 2).calls
            halfway = server.megabytes()
            calls += apply(load, server, run.memory_seconds / 2).calls
            at_end = server.megabytes()
        seconds = []
        for _ in range(_RESTARTS):
            with serving(book) as server:
                seconds.append(server.ready_seconds)
    rows = [
        [
            f"Megabytes at the start, halfway and after {calls:,} mixed calls",
            ", ".join(map(figure, (at_start, halfway, at_end))),
            at_most(at_end, 130, 160),
        ],
        ["Seconds from `cluckwork serve` to ready", spread(seconds), at_most(median(seconds), 2)],
    ]
    run.report.table("worker", "A worker", ["What", "Measured", "Target"], rows)


def _mixed_load(client: Client, samples: Samples) -> Load:
    tool_walks = workloads.tool_walks(samples) | {
        "read_statement": [({"customer": id}, 1) for id in samples.buyers[:10]],
        "read_sales_summary": [(last_year(), 1)],
        "read_production": [(last_year(), 1)],
        **{f"read_{each}": [({}, 1)] for each in ("stock", "today", "cash", "deliveries")},
        "list_egg_lots": [({}, 5)],
        "list_daily_entries": [({}, 5)],
    }
    asks = [
        (workloads.ask_tool(tool, protocol), walks)
        for tool, walks in tool_walks.items()
        for protocol in PROTOCOLS
    ]
    asks += [(workloads.ask_route(p), walks) for p, walks in workloads.route_walks(samples).items()]
    requests = [
        request
        for ask, walks in asks
        for request in workloads.reading(client, ask, walks).load.requests
    ]
    for debtor in samples.debtors[:20]:
        lines = [{"product": "Large tray", "quantity": 1}]
        draft = {"customer": debtor, "lines": lines, "confirm": False, "allow_duplicate": True}
        requests.append(tool_call("record_sale", draft | {"idempotency_key": FRESH_KEY}))
        requests.append(workloads.payment(debtor, "0.01", FRESH_KEY, NEW_PROTOCOL))
    random.Random(0).shuffle(requests)
    return Load(requests, marks=_SUCCESS)
