"""Forecasts set against what the flocks then laid, and warnings against falls that were planted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from statistics import fmean

from benchmarks.laying import public_log
from benchmarks.laying.flocks import simulate
from cluckwork.production.insights import changes, curve

AHEAD = range(1, 29)
# The ages in weeks at which a forecast is made, and the share of days that have no entry.
CASES = {
    "rising": (20, 23, 0),
    "at peak": (27, 31, 0),
    "declining": (45, 80, 0),
    "declining, with gaps": (45, 80, 0.25),
}


@dataclass(frozen=True)
class Score:
    """Errors are in points of the mean rate over the next four weeks."""

    forecasts: int
    error: float
    error_of_last_week: float
    in_range: float


def score(trials: Iterable[tuple[dict[int, float], int, set[int]]]) -> Score:
    """Each trial is a flock's rates by age, the age on which to forecast, and the days missing."""
    ours, naive, inside = [], [], []
    for rates, age, missing in trials:
        known = [day for day in range(age - curve.HISTORY_DAYS + 1, age + 1) if day in rates]
        points = [(day - age, rates[day]) for day in known if day not in missing]
        fitted = curve.fit(points, age, None)
        assert fitted
        actual = fmean(rates[age + day] for day in AHEAD)
        ours.append(abs(fmean(map(fitted.rate, AHEAD)) - actual))
        naive.append(abs(fmean(rate for day, rate in points if day > -7) - actual))
        inside.append(ours[-1] <= fitted.margin(AHEAD))
    return Score(len(ours), 100 * fmean(ours), 100 * fmean(naive), fmean(inside))


def simulated(seed: int, flocks: int) -> Iterator[tuple[str, Score]]:
    random = Random(seed)
    everyone = [simulate(random) for _ in range(flocks)]
    for name, (first, last, gaps) in CASES.items():
        ages = [random.randrange(first * 7, last * 7) for _ in everyone]
        yield (
            name,
            score(
                (flock.rates, age, {day for day in range(age) if random.random() < gaps})
                for flock, age in zip(everyone, ages, strict=True)
            ),
        )


def public() -> Iterator[tuple[str, Score]]:
    """The log is weekly, so each day is given its week's rate."""
    first = public_log.FIRST_WEEK * 7
    weeks = public_log.weekly_rates()
    rates = {first + day: weeks[day // 7] for day in range(7 * len(weeks))}
    for name, ends in (
        ("public log, rising", range(25, 29)),
        ("public log, settled", range(29, 41)),
    ):
        yield name, score((rates, week * 7 - 1, set()) for week in ends)


def warnings(seed: int, flocks: int, noise: float) -> tuple[float, float]:
    """The share of 8-point falls flagged within three days, and false warnings a quarter."""
    random, caught, spells = Random(seed), [], 0
    days = range(28 * 7, 28 * 7 + 364)
    for _ in range(flocks):
        flock = simulate(random, noise)
        onset, flagged_before = random.choice(days), False
        ill = [flock.rates[age] - 0.08 * (age >= onset) for age in range(onset - 50, onset + 3)]
        caught.append(
            any(changes.fall(ill[:end], changes.LEAST_FALL_IN_LAY) for end in (51, 52, 53))
        )
        for today in days:
            ages = range(today - 50, today + 1)
            flagged = changes.fall(
                [flock.rates[age] for age in ages], changes.LEAST_FALL_IN_LAY
            ) or changes.rise_in_deaths([flock.deaths[age] for age in ages], flock.birds)
            spells += bool(flagged) and not flagged_before
            flagged_before = bool(flagged)
    return fmean(caught), spells / flocks / 4
