"""Picking the lots for a disposal of eggs that are withheld, or past their date."""

from dataclasses import replace

from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Choice, msg
from cluckwork.core.transaction import Tx
from cluckwork.production.stock import ledger
from cluckwork.production.stock.changes import Only
from cluckwork.production.stock.events import Event
from cluckwork.production.stock.shelf import BEST_BEFORE

_LOTS = """
    SELECT l.id, l.grade_id, l.quantity FROM egg_lots l
    WHERE l.farm_id = :farm AND l.quantity > 0 AND l.laid_on <= :day AND {which}
      AND (CAST(:grade AS uuid) IS NULL OR l.grade_id = :grade)
    ORDER BY l.laid_on, l.flock_id, l.id
"""
_WHICH = {"withheld": "l.withheld", "expired": f"NOT l.withheld AND {BEST_BEFORE} < :day"}


async def of_lots(tx: Tx, disposal: Event, only: Only) -> list[Event]:
    """An event for each lot, oldest first. With no number of eggs, each is a count of none left:
    however many a late entry says there were, they all went."""
    query = _LOTS.format(which=_WHICH[only])
    asked = {"day": disposal.day, "grade": disposal.grade_id, "shelf_life": tx.farm.shelf_life_days}
    locked = {lot["grade_id"] for lot in await tx.all(query, **asked)}
    await ledger.lock_grades(tx, locked)
    lots = [lot for lot in await tx.all(query, **asked) if lot["grade_id"] in locked]
    there = sum(lot["quantity"] for lot in lots)
    if there < max(disposal.eggs, 1):
        raise Invalid(
            "insufficient_stock",
            msg(
                "{eggs} eggs are {state} on {day}, so there are too few to dispose of.",
                eggs=there,
                state=Choice(only),
                day=disposal.day,
            ),
        )
    events, wanted = [], disposal.eggs
    for id, grade_id, quantity in lots:
        event = replace(disposal, id=clock.new_id(), grade_id=grade_id, lot_id=id)
        if not disposal.eggs:
            events.append(replace(event, counted=0))
        elif taken := min(wanted, quantity):
            events.append(replace(event, eggs=taken))
            wanted -= taken
    return events
