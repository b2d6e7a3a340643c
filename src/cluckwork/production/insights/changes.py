"""Whether a flock's latest days differ from its own days before them. Pure arithmetic.

Only recorded days are given, so a missing day is never a fall.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cluckwork.production.insights.curve import daily_noise

USUAL_DAYS = 14
FEWEST_USUAL_DAYS = 7
NOISE_DAYS = 42
LEAST_FALL_IN_LAY = 0.04
LEAST_SHARE_OF_INTAKE = 0.08
SPELLS = (3, 5, 8)  # A fall is looked for over this many days, so that it stays flagged a while.
_BEYOND_CHANCE = 2.7  # Standard errors.


@dataclass(frozen=True, slots=True)
class Change:
    days: int
    usual: float
    recent: float


def fall(values: Sequence[float], least: float = 0, least_share: float = 0) -> Change | None:
    """A fall must last, be beyond chance, and reach `least` and `least_share` of the usual."""
    for days in SPELLS:
        earlier, recent = values[:-days], values[-days:]
        if len(earlier) < FEWEST_USUAL_DAYS:
            return None
        before = earlier[-USUAL_DAYS:]
        usual, now = sum(before) / len(before), sum(recent) / days
        enough = max(least, least_share * usual)
        # One bad day is not a fall, and nor is one that has mended.
        if usual - now <= enough or sorted(values[-3:])[1] > usual - enough:
            continue
        error = daily_noise(earlier[-NOISE_DAYS:]) * math.sqrt(1 / days + 1 / len(before))
        if usual - now > _BEYOND_CHANCE * error:
            return Change(days, usual, now)
    return None


def rise_in_deaths(deaths: Sequence[int], birds: int) -> Change | None:
    """Deaths come by chance, so the last three days are set against a count of rare events."""
    earlier, died = deaths[:-3][-28:], sum(deaths[-3:])
    if len(earlier) < FEWEST_USUAL_DAYS:
        return None
    usual = sum(earlier) / len(earlier)
    expected = 3 * max(usual, birds * 0.0001)
    if died >= 3 and died > expected + 3.5 * math.sqrt(expected) + 1.5:
        return Change(3, usual, died / 3)
    return None
