"""Reading what the dated-stock rule starts from, for one locked grade."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from uuid import UUID

from cluckwork.core.inputs import EARLIEST, LATEST
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.stock.events import INTAKES, Event
from cluckwork.production.stock.replay import Changes
from cluckwork.production.stock.shelf import Lot

# Most orders end within the first few lots, and a farm may hold thousands.
_BATCH_SIZES = (4, 32, 256)

EVENT_COLUMNS = tuple(Event.__dataclass_fields__)
EVENTS = f"SELECT {', '.join(EVENT_COLUMNS)} FROM stock_events e WHERE farm_id = :farm"

# With both ends, a kept plan expects few rows and follows the index.
FROM_DAY = " AND e.day BETWEEN :day AND :latest"

_LOTS = """
    SELECT id, laid_on, flock_id, best_before, withheld, switched, quantity AS eggs
    FROM egg_lots WHERE farm_id = :farm
"""
_ON_SALE = f"""{_LOTS} AND grade_id = :grade AND quantity > 0 AND NOT withheld
    AND (SELECT max(day) FROM stock_events WHERE farm_id = :farm AND grade_id = :grade) <= :day
"""
_FIRST_ON_SALE = f"""
    SELECT * FROM (
        ({_ON_SALE} AND flock_id IS NOT NULL AND laid_on >= :earliest
         ORDER BY laid_on, flock_id, id LIMIT {{size}})
        UNION ALL
        ({_ON_SALE} AND flock_id IS NULL AND (best_before IS NULL OR best_before >= :good_on)
         ORDER BY laid_on, id LIMIT {{size}})) lots
    ORDER BY laid_on, flock_id, id LIMIT {{size}}
"""
# Each event's movements are looked up by its id (OFFSET 0 keeps that so).
_BOOKED = """
    SELECT e.id, m.lot_id, m.change FROM stock_events e, LATERAL (
        SELECT lot_id, change FROM stock_movements
        WHERE farm_id = e.farm_id AND event_id = e.id OFFSET 0) m
    WHERE e.farm_id = :farm
"""
_WITH_ORDERS = """
    SELECT order_id, lot_id, -change FROM stock_movements m
    WHERE farm_id = :farm AND order_id = ANY(:orders) AND movement_date < :before
      AND (SELECT grade_id FROM egg_lots WHERE farm_id = m.farm_id AND id = m.lot_id) = :grade
"""


@dataclass(slots=True)
class Standing:
    """The events to play, and the lots as they stood before the first of them."""

    events: list[Event]
    lots: list[Lot]
    booked: dict[UUID, Changes] = field(default_factory=dict)
    with_orders: dict[UUID, Changes] = field(default_factory=dict)


def of_grade(grade_id: UUID | None) -> str:
    return " AND grade_id = :grade" if grade_id else " AND grade_id IS NULL"


def event_of(row: Row) -> Event:
    return Event(**dict(row))


async def for_latest_sale(tx: Tx, sale: Event) -> Standing | None:
    """Just the lots that a sale of today needs. None if they are short, or it is not the latest."""
    life = sale.shelf_life_days
    dates = {"earliest": EARLIEST, "good_on": EARLIEST}
    if life is not None:
        dates = {"earliest": sale.day - timedelta(life), "good_on": sale.day}
    for size in _BATCH_SIZES:
        query = _FIRST_ON_SALE.format(size=size)
        rows = await tx.all(query, grade=sale.grade_id, day=sale.day, **dates)
        if sum(row["eggs"] for row in rows) >= sale.eggs:
            return Standing([sale], [Lot(**dict(row)) for row in rows])
        if len(rows) < size:
            break
    return None


async def since(tx: Tx, grade_id: UUID | None, day: date) -> Standing:
    """The grade as a day began, with its stored events from then on."""
    later = of_grade(grade_id) + FROM_DAY
    asked = {"grade": grade_id, "day": day, "latest": LATEST}
    events = [event_of(row) for row in await tx.all(EVENTS + later, **asked)]
    booked = _summed(await tx.all(_BOOKED + later, **asked))
    orders = [event.order_id for event in events if event.kind == "return"]
    with_orders = {}
    if orders:
        with_orders = _summed(await tx.all(_WITH_ORDERS, grade=grade_id, orders=orders, before=day))
    ids = {id for changes in (*booked.values(), *with_orders.values()) for id in changes}
    lots = await _lots(tx, grade_id, events, ids)
    for changes in booked.values():
        for id, change in changes.items():
            lots[id].eggs -= change
    return Standing(events, list(lots.values()), booked, with_orders)


async def of_events(tx: Tx, events: list[Event]) -> Standing:
    """What these events have changed, and those lots as they are now."""
    ids = [event.id for event in events]
    booked = _summed(await tx.all(f"{_BOOKED} AND e.id = ANY(:ids)", ids=ids))
    lots = await _lots(tx, None, (), {id for changes in booked.values() for id in changes})
    return Standing(events, list(lots.values()), booked)


async def _lots(
    tx: Tx, grade_id: UUID | None, events: Sequence[Event], ids: set[UUID]
) -> dict[UUID, Lot]:
    rows = []
    if any(event.kind not in INTAKES for event in events):
        in_stock = f"{_LOTS}{of_grade(grade_id)} AND quantity > 0"
        either = f"{in_stock} AND NOT withheld UNION ALL {in_stock} AND withheld"
        rows = await tx.all(either, grade=grade_id)
    named = ids | {event.lot_id for event in events if event.lot_id}
    if others := named - {row["id"] for row in rows}:
        rows += await tx.all(f"{_LOTS} AND id = ANY(:ids)", ids=list(others))
    return {row["id"]: Lot(**dict(row)) for row in rows}


def _summed(rows: Sequence[Row]) -> dict[UUID, Changes]:
    sums: dict[UUID, Changes] = defaultdict(dict)
    for owner, lot_id, change in rows:
        sums[owner][lot_id] = sums[owner].get(lot_id, 0) + change
    return dict(sums)
