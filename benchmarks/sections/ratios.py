"""Calls a second at 16 connections, against the usual stack."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

from benchmarks import workloads
from benchmarks.books.shelf import Book, query
from benchmarks.client import PROTOCOLS, BenchmarkFailed
from benchmarks.commands import cluckwork
from benchmarks.figures import at_least, figure, spread
from benchmarks.load import CONNECTIONS, Round, apply
from benchmarks.run import Run
from benchmarks.samples import Samples, samples_of
from benchmarks.servers import OURS, Server, serving

REST = "REST"
_PAYMENT = "record_payment"
_COUNT_PAYMENTS = "SELECT count(*) FROM payments WHERE amount_minor = 1"


@dataclass(frozen=True)
class Case:
    ratio: str  # Its key in the JSON file, which holds the lowest of the key's cases.
    asked: str  # A tool or a path.
    transport: str
    goal: float
    least: float

    @property
    def name(self) -> str:
        return f"{self.ratio} {self.asked} {self.transport}"


CASES = [
    *(
        Case("rest_pages", path, REST, 4, 3)
        for path in ("/customers", "/sales", "/sales/{id}/payments")
    ),
    *(
        Case(ratio, tool, protocol, goal, least)
        for ratio, tool, goal, least in [
            ("mcp_customers", "list_customers", 5, 3.5),
            ("mcp_orders", "list_sales_orders", 6, 4.5),
            ("mcp_order_payments", "list_order_payments", 5, 3.5),
            ("mcp_balances", "list_customer_balances", 4, 3),
            ("mcp_aging", "read_aging", 4, 3),
            ("mcp_record_payment", _PAYMENT, 4, 3),
        ]
        for protocol in PROTOCOLS
    ),
]

Rounds = dict[str, list[Round]]


def against_baselines(run: Run) -> None:
    cases = [case for case in CASES if run.wants(case.name)]
    names = dict.fromkeys(name for case in cases for name in _contenders(run, case))
    measured: dict[Case, Rounds] = {}

    def details(race: Race) -> Iterator[list[str]]:
        for case in cases:
            with run.surviving(case.name):
                rounds = measured[case] = race.measure(case, _contenders(run, case))
                lowest = run.ratios.get(case.ratio, math.inf)
                run.ratios[case.ratio] = min(round(_ratio(rounds), 2), lowest)
                yield _details(case, rounds)

    with run.shelf.copy("large") as book, ExitStack() as running:
        servers = {name: running.enter_context(serving(book, name)) for name in names}
        run.report.table(
            "rounds",
            f"Calls a second at {CONNECTIONS} connections, and milliseconds under that load",
            ["Call", "Over", OURS, "Baselines", "Times the faster", "p99", "Its p99", "CPU", "Its"],
            details(Race(run, book, samples_of(book), servers)),
        )
        if any(case.asked == _PAYMENT for case in cases):
            cluckwork(book.url, "verify")
    columns = ["Call", OURS, "Baseline", "Times the baseline", "Target", "p99 in ms", "Baseline's"]
    run.report.table("ratios", "Against the faster baseline", columns, _summary(measured))


@dataclass(frozen=True)
class Race:
    run: Run
    book: Book
    samples: Samples
    servers: dict[str, Server]

    def measure(self, case: Case, names: list[str]) -> Rounds:
        """Rounds are interleaved, in an order that flips, after one that only warms up."""
        prepared = {name: self._prepare(case, self.servers[name]) for name in names}
        for name in names[1:]:
            workloads.check_equal(f"{name} {case.name}", prepared[names[0]], prepared[name])
        rounds: Rounds = {name: [] for name in names}
        payments_before = self._payments(case)
        for turn in range(1 + self.run.rounds):
            seconds = self.run.seconds if turn else self.run.seconds / 3
            for name in reversed(names) if turn % 2 else names:
                rounds[name].append(apply(prepared[name].load, self.servers[name], seconds))
        answered = sum(each.calls for own in rounds.values() for each in own)
        if case.asked == _PAYMENT and self._payments(case) - payments_before != answered:
            raise BenchmarkFailed(f"The book does not hold the {answered} payments answered.")
        return {name: own[1:] for name, own in rounds.items()}

    def _prepare(self, case: Case, server: Server) -> workloads.Prepared:
        with server.client() as client:
            if case.asked == _PAYMENT:
                with self.servers[OURS].client() as ours:
                    return workloads.paying(client, ours, case.transport, self.samples)
            if case.transport == REST:
                ask, walks = workloads.ask_route(case.asked), workloads.route_walks(self.samples)
            else:
                ask = workloads.ask_tool(case.asked, case.transport)
                walks = workloads.tool_walks(self.samples)
            return workloads.reading(client, ask, walks[case.asked])

    def _payments(self, case: Case) -> int:
        return query(self.book.url, _COUNT_PAYMENTS)[0][0] if case.asked == _PAYMENT else 0


def _contenders(run: Run, case: Case) -> list[str]:
    return [OURS, *(["fastapi"] if case.transport == REST else run.mcp_baselines)]


def _rate(rounds: list[Round]) -> float:
    return median(each.per_second for each in rounds)


def _rates(rounds: list[Round]) -> str:
    return spread([each.per_second for each in rounds])


def _faster_baseline(rounds: Rounds) -> str:
    return max(rounds.keys() - {OURS}, key=lambda name: _rate(rounds[name]))


def _ratio(rounds: Rounds) -> float:
    return _rate(rounds[OURS]) / _rate(rounds[_faster_baseline(rounds)])


def _medians(rounds: Rounds, measure: str) -> list[str]:
    """Ours, and the faster baseline's."""
    pair = rounds[OURS], rounds[_faster_baseline(rounds)]
    return [figure(median(getattr(each, measure) for each in own)) for own in pair]


def _details(case: Case, rounds: Rounds) -> list[str]:
    others = "; ".join(f"{name} {_rates(rounds[name])}" for name in rounds if name != OURS)
    return [
        *(f"`{case.asked}`", case.transport, _rates(rounds[OURS]), others, figure(_ratio(rounds))),
        *_medians(rounds, "p99_ms"),
        *_medians(rounds, "cpu_ms"),
    ]


def _summary(measured: dict[Case, Rounds]) -> Iterator[list[str]]:
    """Each call, on the protocol where it does worse."""
    for asked in dict.fromkeys(case.asked for case in measured):
        cases = [case for case in measured if case.asked == asked]
        worse = min(cases, key=lambda case: _ratio(measured[case]))
        rounds = measured[worse]
        yield [
            f"`{asked}`",
            *_medians(rounds, "per_second"),
            figure(_ratio(rounds)),
            at_least(_ratio(rounds), worse.goal, worse.least),
            *_medians(rounds, "p99_ms"),
        ]
