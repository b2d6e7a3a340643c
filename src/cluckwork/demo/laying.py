"""What a flock of a given age lays, eats and drinks in a day."""

import math
from datetime import date
from random import Random

from cluckwork.demo import cast
from cluckwork.production.entries.inputs import GradeCount, NewEntry
from cluckwork.production.insights.standards import Week
from cluckwork.production.supplies.catalogue import SupplyQuantity

DEATHS_A_BIRD_DAY = 0.00013
FEED_KG_A_BIRD, WATER_LITRES_A_BIRD = 0.115, 0.215
SHARE_LAID_WHEN_UNWELL = 0.89


def _rate(days_housed: int) -> float:
    """Pullets come into lay over a month, and then the rate falls slowly."""
    rise = 1 / (1 + math.exp((18 - days_housed) / 5))
    return rise * max(0.65, 0.96 - 0.0004 * days_housed)


def standard() -> list[Week]:
    """A little better than the farm's own birds do, as breeders' tables tend to be."""
    return [
        Week(
            age_week=week,
            lay_rate=round(1.015 * _rate(7 * week + 3 - cast.DAYS_OLD_WHEN_HOUSED), 3),
            feed_grams=113,
        )
        for week in range(18, 101)
    ]


def entry(flock: cast.Flock, day: date, number: int) -> NewEntry:
    """The same whenever it is asked for, so that the next morning's grading adds up."""
    chance, days_housed = Random(f"{flock.name} {number}"), number - flock.placed
    birds = flock.birds * (1 - DEATHS_A_BIRD_DAY * days_housed)
    health = SHARE_LAID_WHEN_UNWELL if number in flock.unwell else 1
    eggs = birds * _rate(days_housed) * health * chance.uniform(0.975, 1.02)
    grown = min(1, days_housed / 300)
    shares = {
        "Small": 0.25 * (1 - grown) ** 3 + 0.02,
        "Medium": 0.42 - 0.2 * grown,
        "Large": 0.3 + 0.3 * grown,
        "Jumbo": 0.01 + 0.1 * grown,
        "Seconds": 0.03,
    }
    good = 0.98 * eggs / sum(shares.values())
    eaten = round(birds * FEED_KG_A_BIRD * chance.uniform(0.97, 1.03))
    return NewEntry(
        flock=flock.name,
        date=day,
        grades=[GradeCount(grade=grade, quantity=round(good * s)) for grade, s in shares.items()],
        cracked=round(eggs * chance.uniform(0.006, 0.018)),
        dirty=round(eggs * chance.uniform(0.004, 0.012)),
        deaths=int(chance.random() < birds * DEATHS_A_BIRD_DAY),
        feed=[SupplyQuantity(supply=cast.FEED, quantity=eaten)],
        water_litres=round(birds * WATER_LITRES_A_BIRD * chance.uniform(0.97, 1.03)),
        submit=True,
    )
