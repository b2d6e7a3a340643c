"""One client's times."""

from collections.abc import Sequence

from benchmarks.client import Client, Request

# Postgres plans a statement afresh five times on each connection before it may keep a plan.
WARMING_CALLS = 8

Calls = tuple[Client, Sequence[Request]]


def taking_turns(repeats: int, *contenders: Calls) -> list[list[float]]:
    """Each contender's times in milliseconds. Turns give them the same share of any noise."""
    times: list[list[float]] = [[] for _ in contenders]
    for turn in range(WARMING_CALLS + repeats):
        for own, (client, requests) in zip(times, contenders, strict=True):
            own.append(client.send(requests[turn % len(requests)]).ms)
    return [own[WARMING_CALLS:] for own in times]
