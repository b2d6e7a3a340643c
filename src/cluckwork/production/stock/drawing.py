"""What an order does to eggs and birds. The caller has locked the order."""

from collections.abc import Mapping
from datetime import date
from uuid import UUID

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.production import birds
from cluckwork.production.stock import posting
from cluckwork.production.stock.events import Event


async def draw(
    tx: Tx,
    order_id: UUID,
    order_date: date,
    eggs_by_grade: Mapping[UUID, int],
    *,
    allow_expired: bool = False,
    birds_by_flock: Mapping[UUID, int] | None = None,
) -> None:
    """Take the oldest eggs that could be sold on the order's date: all of them, or none."""
    if allow_expired:
        tx.require(ADMIN_ONLY, msg("sell eggs that are past their date"))
    await birds.sell(tx, order_id, order_date, birds_by_flock or {})
    sales = [
        Event(
            grade_id=grade_id,
            kind="sale",
            day=order_date,
            late=order_date < tx.today,
            eggs=eggs,
            order_id=order_id,
            shelf_life_days=None if allow_expired else tx.farm.shelf_life_days,
        )
        for grade_id, eggs in eggs_by_grade.items()
    ]
    await posting.post(tx, sales)


async def put_back(tx: Tx, order_id: UUID, *, eggs_returned: bool = True) -> None:
    """Erase a voided order's sale and returns from every date. Eggs that did not come back stay
    gone, and stay traced to the order."""
    await birds.undo_sale(tx, order_id)
    if eggs_returned:
        events = await posting.stored(tx, "order_id", order_id)
        await posting.void(tx, events, posting.Cause("voided"))


async def take_back(
    tx: Tx, credit_note_id: UUID, order_id: UUID, day: date, eggs_by_grade: Mapping[UUID, int]
) -> None:
    """Put good eggs back in the lots that the order drew. An imported order drew none."""
    drawn = {event.grade_id for event in await posting.stored(tx, "order_id", order_id)}
    returns = [
        Event(
            grade_id=grade_id,
            kind="return",
            day=day,
            late=day < tx.today,
            eggs=eggs,
            order_id=order_id,
            record_id=credit_note_id,
        )
        for grade_id, eggs in eggs_by_grade.items()
        if grade_id in drawn
    ]
    await posting.post(tx, returns)


async def undo_return(tx: Tx, credit_note_id: UUID) -> None:
    events = await posting.stored(tx, "record_id", credit_note_id)
    await posting.void(tx, events, posting.Cause("voided"))
