"""A worker's memory after a mixed load, and the time from starting to answering."""

import random
from statistics import median

from benchmarks import workloads
from benchmarks.client import NEW_PROTOCOL, PROTOCOLS, Client, tool_call
from benchmarks.load import CONNECTIONS, FRESH_KEY, Load, apply
from benchmarks.run import Run
from benchmarks.samples import Samples, last_year, samples_of
from benchmarks.servers import serving
from benchmarks.tables import at_most, figure, show_table, spread

_RESTARTS = 5
# Writes change the pages, so a reply is checked for success alone: a tool's, or a REST page's.
_SUCCESS = [b'"structuredContent":{', b'{"items":[']


def restart(run: Run) -> None:
    seconds = []
    with run.shelf.copy("large") as book:
        for _ in range(_RESTARTS):
            with serving(book) as server:
                seconds.append(server.ready_seconds)
    row = [spread(seconds), at_most(median(seconds), 2, 3)]
    show_table("Seconds from `cluckwork serve` to ready", ["Time", "Target"], [row])


def memory(run: Run) -> None:
    with run.shelf.copy("large") as book, serving(book) as server:
        at_start = server.megabytes()
        with server.client() as client:
            load = _mixed_load(client, samples_of(book))
        calls = apply(load, server, run.memory_seconds / 2).calls
        halfway = server.megabytes()
        calls += apply(load, server, run.memory_seconds / 2).calls
        at_end = server.megabytes()
    show_table(
        f"A worker's megabytes over {run.memory_seconds:g} seconds of mixed load "
        f"at {CONNECTIONS} connections",
        ["Calls", "At the start", "Halfway", "At the end", "Target"],
        [[f"{calls:,}", *map(figure, (at_start, halfway, at_end)), at_most(at_end, 120, 160)]],
    )


def _mixed_load(client: Client, samples: Samples) -> Load:
    tool_walks = workloads.tool_walks(samples) | {
        "read_statement": [({"customer": id}, 1) for id in samples.buyers[:10]],
        "read_sales_summary": [(last_year(), 1)],
        "read_production": [(last_year(), 1)],
        "read_stock": [({}, 1)],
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
