"""Which lines of a statement an earlier one already brought.

Lines are paired one to one, so two real lines that look alike stay two.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from cluckwork.core import clock
from cluckwork.costs.bank import text

SHEET = "sheet"


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    line_date: date
    amount_minor: int
    balance_minor: int | None
    reference: str | None
    payer: str | None
    description: str | None
    text_key: str
    source: str
    id: UUID = field(default_factory=clock.new_id)


def _code(line: Line) -> str | None:
    """Only a spreadsheet's reference stands in for the bank's own id of the line."""
    code = text.key(line.reference)
    return code if text.is_code(code) and line.source.startswith(SHEET) else None


def already_stored(new: Sequence[Line], stored: Sequence[Line]) -> dict[UUID, Line]:
    """The stored line that each new one repeats, by the new one's id. Both come oldest first."""
    pairs: dict[UUID, Line] = {}
    free = {line.id: line for line in stored}

    def pair(
        by: Callable[[Line], Hashable], fits: Callable[[Line, Line], bool] = lambda *_: True
    ) -> None:
        queues: defaultdict[Hashable, deque[Line]] = defaultdict(deque)
        for old in free.values():
            queues[old.line_date, old.amount_minor, by(old)].append(old)
        for line in new:
            if line.id not in pairs:
                queue = queues[line.line_date, line.amount_minor, by(line)]
                if twin := next((old for old in queue if fits(line, old)), None):
                    queue.remove(twin)
                    pairs[line.id] = free.pop(twin.id)

    pair(lambda line: (line.text_key, line.balance_minor))
    for earlier in _before_it_began(new[0], list(free.values())) if new[0].id not in pairs else ():
        del free[earlier.id]
    pair(lambda line: line.text_key)
    pair(lambda line: _code(line) or line.id)
    if len({line.source for line in (*new, *free.values())}) > 1:
        pair(lambda _: None, lambda a, b: a.source != b.source and not (_code(a) and _code(b)))
    return pairs


def _before_it_began(first: Line, stored: list[Line]) -> list[Line]:
    """A statement may start in the middle of a day, at the balance where the last one ended."""
    same_day = [line for line in stored if line.line_date == first.line_date]
    if first.balance_minor is None or not same_day:
        return []
    opening = first.balance_minor - first.amount_minor
    return same_day if same_day[-1].balance_minor == opening else []
