"""Simulated flocks. Their curve is not the one that the forecast fits."""

import math
from dataclasses import dataclass
from random import Random

FIRST_DAY, LAST_DAY = 18 * 7, 90 * 7


@dataclass(frozen=True)
class Flock:
    birds: int
    rates: dict[int, float]  # By age in days.
    deaths: dict[int, int]


def simulate(random: Random, noise: float | None = None) -> Flock:
    """Hens start to lay on days spread as a bell curve, and the rate falls from about week 30.

    On top of that come a day's own chance, and a slow wander such as weather gives.
    """
    birds = random.choice([500, 2000, 8000])
    peak, start, spread = random.uniform(0.9, 0.96), random.uniform(140, 156), random.uniform(8, 13)
    fall, turn = random.uniform(0.0004, 0.0009), random.uniform(28, 36) * 7
    noise = noise or random.uniform(0.008, 0.02)
    rates, deaths, wander = {}, {}, 0.0
    for age in range(FIRST_DAY, LAST_DAY):
        laying = (1 + math.erf((age - start) / spread / math.sqrt(2))) / 2
        wander = 0.9 * wander + random.gauss(0, 0.001)
        rate = laying * (peak - fall * max(0, age - turn) + wander + random.gauss(0, noise))
        rates[age] = round(min(1, rate) * birds) / birds
        deaths[age] = _rare_events(random, birds * 0.00015)
    return Flock(birds, rates, deaths)


def _rare_events(random: Random, mean: float) -> int:
    count, waited = 0, random.expovariate(mean)
    while waited < 1:
        count, waited = count + 1, waited + random.expovariate(mean)
    return count
