"""What a flock of a given age lays in a day."""

import math
from datetime import date
from random import Random

from cluckwork.demo.cast import Flock
from cluckwork.production.entries.inputs import GradeCount, NewEntry

DEATHS_A_BIRD_DAY = 0.00013


def entry(flock: Flock, day: date, days_housed: int, chance: Random) -> NewEntry:
    """Pullets come into lay over a month. Then the rate falls slowly while the eggs grow."""
    birds = flock.birds * (1 - DEATHS_A_BIRD_DAY * days_housed)
    rise = 1 / (1 + math.exp((18 - days_housed) / 5))
    rate = rise * max(0.65, 0.96 - 0.0004 * days_housed) * chance.uniform(0.975, 1.02)
    eggs, grown = birds * rate, min(1, days_housed / 300)
    shares = {
        "Small": 0.25 * (1 - grown) ** 3 + 0.02,
        "Medium": 0.42 - 0.2 * grown,
        "Large": 0.3 + 0.3 * grown,
        "Jumbo": 0.01 + 0.1 * grown,
        "Seconds": 0.03,
    }
    good = 0.98 * eggs / sum(shares.values())
    return NewEntry(
        flock=flock.name,
        date=day,
        grades=[GradeCount(grade=grade, quantity=round(good * s)) for grade, s in shares.items()],
        cracked=round(eggs * chance.uniform(0.006, 0.018)),
        dirty=round(eggs * chance.uniform(0.004, 0.012)),
        deaths=int(chance.random() < birds * DEATHS_A_BIRD_DAY),
        submit=True,
    )
