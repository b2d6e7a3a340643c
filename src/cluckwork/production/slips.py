"""Which counts of eggs and birds are probably slips."""

from collections.abc import Sequence
from datetime import date
from statistics import median_low

from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

MAX_EGGS_PERCENT = 110
FEWEST_EGGS_SHARE = 5
MAX_LOST_PERCENT = 2
MAX_LOST_BIRDS = 5
USUAL_DAYS = 7


def too_many_eggs(flock: str, day: date, eggs: int, birds: int) -> Message | None:
    if eggs * 100 <= birds * MAX_EGGS_PERCENT:
        return None
    return msg(
        '"{flock}" would have laid {eggs} eggs on {day}, from {birds} birds. Check the units.',
        flock=flock,
        eggs=eggs,
        day=day,
        birds=birds,
    )


def too_few_eggs(flock: str, day: date, eggs: int, recent: Sequence[int]) -> Message | None:
    usual = median_low(recent or [0])
    if eggs * FEWEST_EGGS_SHARE >= usual:
        return None
    return msg(
        '"{flock}" would have laid only {eggs} eggs on {day}, and usually lays {usual}. '
        "Check the units.",
        flock=flock,
        eggs=eggs,
        day=day,
        usual=usual,
    )


def too_many_lost(flock: str, lost: int, birds: int) -> Message | None:
    if lost <= MAX_LOST_BIRDS or lost * 100 <= birds * MAX_LOST_PERCENT:
        return None
    return msg(
        '"{flock}" would lose {lost} of its {birds} birds in a day.',
        flock=flock,
        lost=lost,
        birds=birds,
    )


def hold_birds(tx: Tx, flock: Row, lost: int, birds: int) -> None:
    """A flock that is depleted, or that loses its last birds, is being cleared out."""
    clearing = flock["status"] != "active" or lost == flock["live_birds"]
    if not clearing and (oddity := too_many_lost(flock["name"], lost, birds)):
        tx.hold(oddity)
