"""Saying why a change to stock does not fit."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Conflict, Invalid, Refusal
from cluckwork.core.messages import Message, Remedy, msg, sentences
from cluckwork.core.transaction import Tx
from cluckwork.production.grades import grades
from cluckwork.production.stock.events import Event
from cluckwork.production.stock.replay import Shortage
from cluckwork.production.stock.shelf import BEST_BEFORE

_EXPIRED = f"""
    SELECT CAST(sum(quantity) AS bigint) FROM egg_lots l
    WHERE farm_id = :farm AND grade_id = ANY(:grades) AND quantity > 0 AND NOT withheld
      AND {BEST_BEFORE} < :day
"""


async def refusal_for(tx: Tx, shortages: Sequence[Shortage], added: Sequence[Event]) -> Refusal:
    """With nothing `added`, it was a correction or a void that left later events short."""
    missing: Counter[UUID | None] = Counter()
    for each in shortages:
        missing[each.event.grade_id] += each.missing
    names = {id: (await grades.find(tx, id))["name"] if id else msg("Ungraded") for id in missing}
    day = min(each.event.day for each in shortages)
    later = sentences(
        msg("{grade} would be short by {eggs} eggs.", grade=names[id], eggs=eggs)
        for id, eggs in missing.items()
    )
    if not added:
        return Conflict(
            "eggs_already_gone",
            msg(
                "{short} They were sold or used from {day} on, and no other stock covers that. "
                "Check the figures. If other eggs were laid or bought by then, record them first.",
                short=later,
                day=day,
            ),
        )
    if any(event.is_count for event in added):
        return Invalid(
            "insufficient_stock",
            msg(
                "{short} More than this leaves was sold or used afterwards, from {day} on. Check "
                "the count and its date, and that every day's eggs are recorded.",
                short=later,
                day=day,
            ),
        )
    details = [_detail(id, names[id], eggs, added) for id, eggs in missing.items()]
    return await _too_few(tx, added[0], details)


def _detail(
    grade_id: UUID | None, name: Message | str, missing: int, added: Sequence[Event]
) -> dict[str, Any]:
    needed = max(missing, sum(event.eggs for event in added if event.grade_id == grade_id))
    return {
        "grade_id": grade_id,
        "grade": str(name),
        "needed": needed,
        "available": needed - missing,
        "missing": missing,
    }


async def _too_few(tx: Tx, event: Event, details: list[dict[str, Any]]) -> Invalid:
    told = [
        msg("{grade} is short by {missing} eggs ({needed} needed, {available} free).", **each)
        for each in details
    ]
    told.append(
        msg(
            "Only eggs that were in stock by {day}, are not withheld and were not needed later "
            "count. Check the quantity and the date, and that every day's eggs are submitted "
            "and graded.",
            day=event.day,
        )
    )
    remedies = []
    if event.kind == "sale" and event.shelf_life_days is not None:
        ids = [each["grade_id"] for each in details]
        if eggs := await tx.value(
            _EXPIRED, grades=ids, day=event.day, shelf_life=event.shelf_life_days
        ):
            told.append(msg("Another {eggs} eggs are past their date.", eggs=eggs))
            if tx.caller.may(ADMIN_ONLY):
                control = msg("Sell eggs that are past their date")
                remedies.append(Remedy(msg("To sell those"), "allow_expired", control=control))
    return Invalid("insufficient_stock", sentences(told), *remedies, shortages=details)
