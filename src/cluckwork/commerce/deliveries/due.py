"""Which draft a delivery is, and the day that it is dated."""

from datetime import date
from uuid import UUID

from cluckwork.commerce.customers import customers
from cluckwork.core import holds
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import FieldName, any_of, msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_MAX_NAMED = 5
_DRAFTS = f"""
    SELECT id, reference, order_date FROM orders
    WHERE farm_id = :farm AND status = 'draft' AND customer_id = :customer
    ORDER BY abs(order_date - CAST(:day AS date)), order_date, id LIMIT {_MAX_NAMED}
"""
_DELIVERED = f"""
    SELECT o.id, o.invoice_number FROM orders o
    JOIN deliveries d ON d.farm_id = :farm AND d.order_id = o.id
    WHERE o.farm_id = :farm AND o.customer_id = :customer AND o.status = 'confirmed'
      AND o.order_date BETWEEN CAST(:day AS date) - {holds.OLD_DAYS} AND :day
      AND (o.order_date = :day OR d.{holds.JUST_NOW})
    LIMIT 1
"""
_IS_STANDING = "SELECT true FROM standing_drafts WHERE farm_id = :farm AND order_id = :id"


async def draft_of(tx: Tx, customer_ref: Ref, day: date) -> UUID:
    """The customer's one draft of that day or, with none, their one late draft."""
    customer = await customers.find(tx, customer_ref)
    drafts = await tx.all(_DRAFTS, customer=customer["id"], day=day)
    of_day = [each for each in drafts if each["order_date"] == day]
    # Said twice, a delivery must not go on to take another day's draft.
    if not of_day and (done := await tx.first(_DELIVERED, customer=customer["id"], day=day)):
        text = msg(
            "A delivery to {name} is already recorded as {number}. For another, name its {order}.",
            name=customer["name"],
            number=done["invoice_number"],
            order=FieldName("order"),
        )
        raise Conflict("already_delivered", text, existing_id=done["id"])
    due = of_day or [each for each in drafts if each["order_date"] < day]
    if len(due) == 1:
        id: UUID = due[0]["id"]
        return id
    if not drafts:
        text = msg("{name} has no draft to deliver. Record a sale instead.", name=customer["name"])
        raise Invalid("nothing_due", text)
    named = [msg("{order} of {day}", order=d["reference"], day=d["order_date"]) for d in drafts]
    raise Invalid(
        "ambiguous_name" if due else "nothing_due",
        msg(
            "{name} does not have exactly one draft due on {day}. Name the {order}: {drafts}.",
            name=customer["name"],
            day=day,
            order=FieldName("order"),
            drafts=any_of(named),
        ),
    )


async def missed_day(tx: Tx, order: Row) -> date | None:
    """A standing order comes on its day, so one that is recorded late keeps that day."""
    day: date = order["order_date"]
    return day if day < tx.today and await tx.value(_IS_STANDING, id=order["id"]) else None
