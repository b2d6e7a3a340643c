"""What needs someone's attention today. Each area declares a `Watch`, and Today gathers them."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass

from cluckwork.core.access import FARM_READ, Policy, Scope
from cluckwork.core.messages import Joined, Message, all_of, msg
from cluckwork.core.transaction import Tx

MAX_NAMED = 4
_LONGEST_NAME = 40


@dataclass(frozen=True, slots=True)
class Notice:
    """`text` reaches a model, so the only stored text that it may hold is names."""

    topic: str
    text: Message
    path: str  # The page on which to deal with it.
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class Watch:
    find: Callable[[Tx], AsyncIterator[Notice]]
    policy: Policy
    scope: Scope = FARM_READ


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def first_few(parts: Sequence[object], count: int | None = None) -> Joined:
    """ "A, B, C, D and 7 more". `count` is how many there are, if `parts` is only the first."""
    rest = (len(parts) if count is None else count) - min(len(parts), MAX_NAMED)
    return all_of([*parts[:MAX_NAMED], *([msg("{count} more", count=rest)] if rest else [])])
