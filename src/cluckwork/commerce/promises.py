"""What is free to promise: stock and the forecast, less what is promised or will have expired."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from heapq import heapify, heappop, heappush
from uuid import UUID

from cluckwork.commerce.deliveries import drafting, records, standing_prices
from cluckwork.commerce.orders.lines import eggs_by_grade
from cluckwork.core.transaction import Tx
from cluckwork.production.insights.outlook import Outlook
from cluckwork.production.stock.shelf import BEST_BEFORE

MAX_DAYS_AHEAD = 180

_STOCK = f"""
    SELECT l.grade_id, coalesce({BEST_BEFORE} - CAST(:today AS date), {MAX_DAYS_AHEAD}),
           sum(l.quantity)
    FROM egg_lots l WHERE l.farm_id = :farm AND l.quantity > 0 AND NOT l.withheld GROUP BY 1, 2
"""
_DRAFTS = """
    SELECT l.grade_id, GREATEST(0, o.order_date - CAST(:today AS date)), sum(l.eggs)
    FROM orders o, LATERAL (
        SELECT * FROM order_lines WHERE farm_id = o.farm_id AND order_id = o.id OFFSET 0) l
    WHERE o.farm_id = :farm AND o.status = 'draft' AND o.order_date <= :day AND l.eggs > 0
    GROUP BY 1, 2
"""

# Eggs by grade, and then by a day counted from today.
Flows = dict[UUID, dict[int, float]]


async def by_grade(
    tx: Tx, flocks: Sequence[Outlook], laid: Sequence[Sequence[float]], last: int
) -> dict[UUID, tuple[int, int]]:
    """For each grade, the eggs that are promised up to a day, and those still free on it."""
    life = tx.farm.shelf_life_days
    arriving: Flows = defaultdict(lambda: defaultdict(float))
    for flock, eggs in zip(flocks, laid, strict=True):
        coming = [(day, each) for day, each in enumerate(eggs) if flock.is_still_to_stock(day)]
        for grade_id, share in flock.shares.items():
            of_grade = arriving[grade_id]
            for day, each in coming:
                of_grade[day] += each * share

    farm_mix = {grade_id: sum(days.values()) for grade_id, days in arriving.items()}
    all_eggs = sum(farm_mix.values()) or 1
    stock: Flows = defaultdict(lambda: defaultdict(float))  # By the last day of its shelf life.
    for grade_id, expires, eggs in await tx.all(_STOCK, shelf_life=life):
        # Ungraded eggs are taken to grade as the coming ones do.
        for graded_as, weight in ({grade_id: all_eggs} if grade_id else farm_mix).items():
            stock[graded_as][expires] += float(eggs) * weight / all_eggs

    wanted: Flows = defaultdict(lambda: defaultdict(float))
    for grade_id, day, eggs in await tx.all(_DRAFTS, day=tx.today + timedelta(last)):
        wanted[grade_id][day] += float(eggs)
    for grade_id, day, promised in await _undrafted(tx, last):
        wanted[grade_id][day] += promised
    return {
        id: (
            round(sum(wanted[id].values())),
            _left(stock[id], arriving[id], wanted[id], life, last),
        )
        for id in stock.keys() | arriving.keys() | wanted.keys()
    }


async def _undrafted(tx: Tx, last: int) -> list[tuple[UUID, int, int]]:
    """The grade, day and eggs of what standing orders will take, and have not drafted yet."""
    standing = await drafting.unfinished(tx)
    through = tx.today + timedelta(last)
    days = {
        s["id"]: records.due_days(s, drafting.first_undrafted(tx, s), through) for s in standing
    }
    # The goods are the same each time, so they are worked out for the first day alone.
    goods = await standing_prices.lines_by_day(tx, [(s, days[s["id"]][:1]) for s in standing])
    return [
        (grade_id, max(0, (day - tx.today).days), eggs)
        for id, by_day in goods.items()
        for lines in by_day.values()
        for grade_id, eggs in eggs_by_grade(lines).items()
        for day in days[id]
    ]


def _left(
    stock: Mapping[int, float],
    arriving: Mapping[int, float],
    wanted: Mapping[int, float],
    life: int,
    last: int,
) -> int:
    """Run the days: eggs come in, the oldest go to orders, and those past their date drop out."""
    lots = list(stock.items())
    heapify(lots)
    owed = 0.0
    for day in range(last + 1):
        heappush(lots, (day + life, arriving.get(day, 0)))
        owed += wanted.get(day, 0)
        while lots and (owed or lots[0][0] < day):
            expires, eggs = heappop(lots)
            taken = min(eggs, owed) if expires >= day else 0
            owed -= taken
            if expires >= day and eggs > taken:
                heappush(lots, (expires, eggs - taken))
    return math.floor(sum(eggs for _, eggs in lots) - owed + 1e-6)
