"""Holding a write that is probably a slip, until its caller says that it is meant.

Tools and pages ask for holds in `Attempt`; routes do not. A hold's words can reach a worker or a
model, so they hold figures and names, and never what is paid or owed unless the caller may know.
"""

from datetime import date
from uuid import UUID

from cluckwork.core.errors import Conflict
from cluckwork.core.messages import FieldName, Message, Remedy, msg
from cluckwork.core.transaction import Tx

DUPLICATE_MINUTES = 10
OLD_DAYS = 90
TIMES_BEFORE = 3

JUST_NOW = f"created_at > now() - interval '{DUPLICATE_MINUTES} minutes'"


def duplicate(what: Message, existing_id: UUID) -> Conflict:
    """The refusal to raise, if `tx.holds_duplicates`, when the same thing is already recorded."""
    return Conflict(
        "possible_duplicate",
        msg("{what} Nothing was written.", what=what),
        Remedy(
            msg("If this really is another"),
            "allow_duplicate",
            control=msg("This really is another"),
        ),
        existing_id=existing_id,
    )


def happened_on(tx: Tx, day: date | None, field: str) -> date:
    """The given day or today. One in the future is refused, and one long ago is held."""
    day = tx.not_in_future(day, field)
    if (days := (tx.today - day).days) > OLD_DAYS:
        tx.hold(
            msg("{field} {day} is {days} days ago.", field=FieldName(field), day=day, days=days)
        )
    return day


def far_from(amount: int, before: int | None) -> bool:
    """Whether an amount is over three times, or under a third of, the one that applied before."""
    if not before:
        return False
    return amount > before * TIMES_BEFORE or amount * TIMES_BEFORE < before
