"""A flock's laying rate in the days ahead, from its recent days. Pure arithmetic.

Days are counted from the last recorded one, which is 0, so the past is negative.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

FEWEST_DAYS = 14
HISTORY_DAYS = 112

_RISE_DAYS = 21
_RISING_BY = 0.025  # A gain from one week to the next.
_USUAL_PEAK = 0.93
_LAST_RISING_WEEK = 34
_USUAL_PEAK_WEEK = 30
_USUAL_FALL = -0.0005  # A day, after the peak.
_FALL_AT_PEAK = -0.0002  # The weeks ahead are partly past it.
_FALL_DOUBT = 0.0003  # How far a flock's own fall usually is from those.
_HALF_LIFE_DAYS = 28
_EIGHTY_PERCENT = 1.2816

Point = tuple[int, float]
Shape = Callable[[float], float]
Stage = Literal["rising", "settled"]


@dataclass(frozen=True, slots=True)
class Curve:
    stage: Stage
    rate: Shape
    doubt: Shape  # The standard error of that rate.
    noise: float  # The scatter of a single day around it.

    def margin(self, days: Sequence[int]) -> float:
        """How far the mean rate of these days may be out, four times in five."""
        lasting = sum(map(self.doubt, days)) / len(days)
        return _EIGHTY_PERCENT * math.hypot(lasting, self.noise / math.sqrt(len(days)))


def fit(points: Sequence[Point], age_days: int | None, standard: Shape | None) -> Curve | None:
    """`standard` gives the breed's rate on a day. None if there is too little history."""
    if len(points) < FEWEST_DAYS:
        return None
    young = age_days is None or age_days <= _LAST_RISING_WEEK * 7
    if young and _is_rising(points):
        return _rising(points, standard)
    return _settled(
        _since_the_rise(points) if age_days is None or age_days < 350 else points,
        age_days,
        standard,
    )


def daily_noise(values: Sequence[float]) -> float:
    """The scatter of single days, taken from their steps so that a trend adds nothing to it."""
    steps = [later - earlier for earlier, later in pairwise(values)]
    drift = sum(steps) / len(steps)
    return math.sqrt(sum((step - drift) ** 2 for step in steps) / (2 * len(steps)))


def _mean(points: Sequence[Point]) -> float:
    return sum(rate for _, rate in points) / len(points)


def _is_rising(points: Sequence[Point]) -> bool:
    """Still gaining, having come up from far lower. A recovery from a dip is not that."""
    latest, before = _mean(points[-7:]), _mean(points[-14:-7])
    if latest < 0.05:
        return _mean(points[:7]) <= latest and latest > 0
    chance = daily_noise([rate for _, rate in points[-21:]])
    came_up = _mean(points[:3]) < min(0.75 * latest, before)
    return came_up and latest - before > max(_RISING_BY, chance)


def _rising(points: Sequence[Point], standard: Shape | None) -> Curve:
    """An S-curve to the peak, which is a straight line in log odds."""
    usual = max(map(standard, range(0, 84, 7))) if standard else _USUAL_PEAK
    recent = [(day, rate) for day, rate in points[-_RISE_DAYS:] if rate > 0]
    noise = max(daily_noise([rate for _, rate in points[-_RISE_DAYS:]]), 0.01)
    highest = _mean(points[-3:])

    def toward(peak: float) -> tuple[float, Shape]:
        shares = [(day, min(rate / peak, 0.99)) for day, rate in recent]
        odds = [(d, math.log(s / (1 - s)), s * (1 - s) * 0.5 ** (-d / 7)) for d, s in shares]
        level, slope, _ = _line(odds, 0.17, 3.0)

        def rate(day: float) -> float:
            return peak / (1 + math.exp(-level - max(slope, 0.05) * day))

        misfit = sum((rate(day) - seen) ** 2 for day, seen in recent[-14:]) / noise**2
        return misfit + 2 * ((peak - usual) / 0.04) ** 2, rate

    peaks = [peak for peak in (usual + 0.025 * step for step in range(-7, 3)) if peak > highest]
    _, rate = min(map(toward, peaks or [highest + 0.01]), key=lambda tried: tried[0])
    to_come = rate(60) - rate(0)
    return Curve("rising", rate, lambda day: 0.012 + 0.025 * to_come + 0.0001 * day, noise / 2)


def _since_the_rise(points: Sequence[Point]) -> Sequence[Point]:
    """The rise says nothing of the fall that follows it."""
    weeks = [_mean(points[at : at + 7]) for at in range(0, len(points) - 6, 7)]
    top = max(weeks)
    if weeks[0] > top - 0.05:
        return points
    start = 7 * next(at for at, rate in enumerate(weeks) if rate > top - 0.008)
    return points[min(start, len(points) - 7) :]


def _settled(points: Sequence[Point], age_days: int | None, standard: Shape | None) -> Curve:
    """A line through the recent days, whose slope leans on the breed's while they are few."""
    past_peak = age_days is None or age_days > _USUAL_PEAK_WEEK * 7
    usual = _USUAL_FALL if past_peak else _FALL_AT_PEAK
    fall = (standard(14) - standard(-14)) / 28 if standard else usual
    noise = max(daily_noise([rate for _, rate in points]), 0.003)
    weighted = [(day, rate, 0.5 ** (-day / _HALF_LIFE_DAYS)) for day, rate in points]
    level, slope, weight = _line(weighted, fall, (noise / _FALL_DOUBT) ** 2)

    misses = [rate - level - slope * day for day, rate in points[-42:]]
    weekly = [sum(misses[end - 7 : end]) / 7 for end in range(len(misses), 6, -7)]
    doubt = max(
        noise / math.sqrt(weight) * 0.7, math.sqrt(sum(w * w for w in weekly) / len(weekly)) * 0.6
    )
    # A week far from the line is a change, such as illness, and the line would lag it for weeks.
    if abs(weekly[0]) > max(1.3 * noise, 0.015):
        level, slope, doubt = _mean(points[-5:]), fall, abs(weekly[0]) * 0.75
    drift = _FALL_DOUBT * (0.6 if weight > 30 else 1.3)
    return Curve(
        "settled",
        lambda day: min(1.0, max(0.0, level + slope * day)),
        lambda day: math.hypot(doubt, drift * day),
        noise,
    )


def _line(
    points: Sequence[tuple[int, float, float]], usual_slope: float, leaning: float
) -> tuple[float, float, float]:
    """Weighted least squares, drawn toward a usual slope. Gives level, slope and total weight."""
    total = sum_x = sum_y = sum_xx = sum_xy = 0.0
    for x, y, weight in points:
        total += weight
        sum_x += weight * x
        sum_y += weight * y
        sum_xx += weight * x * x
        sum_xy += weight * x * y
    spread, together = sum_xx - sum_x**2 / total, sum_xy - sum_x * sum_y / total
    slope = (together + leaning * usual_slope) / (spread + leaning)
    return (sum_y - slope * sum_x) / total, slope, total
