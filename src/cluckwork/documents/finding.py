"""From what a person says, such as "INV-42" or "the hotel", to the record of a document."""

import re
from contextlib import suppress
from uuid import UUID

from cluckwork.commerce import numbering
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import finding as orders
from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import Choice, FieldName, msg
from cluckwork.core.names import Unresolved
from cluckwork.core.transaction import Tx
from cluckwork.documents.catalogue import Paper

_CREDIT_NOTE_NUMBER = re.compile(r"(?:cn[ -]*|#)?([0-9]{1,12})", re.IGNORECASE)
_IS_PAYMENT = "SELECT id FROM payments WHERE farm_id = :farm AND id = :id"
_NUMBERED_NOTE = "SELECT id FROM payments WHERE farm_id = :farm AND number = :number"
_PAYMENTS = "SELECT id FROM payments WHERE farm_id = :farm AND kind = :kind AND status = 'recorded'"
_LATEST = "ORDER BY payment_date DESC, id DESC LIMIT 1"
_LATEST_ON_ORDER = f"""
    {_PAYMENTS} AND id IN (
        SELECT payment_id FROM allocations WHERE farm_id = :farm AND debt_id = :id AND NOT voided
        GROUP BY payment_id HAVING sum(amount_minor) > 0
        UNION SELECT id FROM payments WHERE farm_id = :farm AND order_id = :id) {_LATEST}
"""
_LATEST_PAYMENT = f"{_PAYMENTS} AND customer_id = :id {_LATEST}"
# A standing order makes its drafts days ahead, and those are not what is being delivered.
_LATEST_ORDER = """
    SELECT id FROM orders WHERE farm_id = :farm AND customer_id = :id AND NOT opening
      AND (status = 'confirmed' OR (:drafts AND status = 'draft' AND order_date <= :today))
    ORDER BY order_date DESC, id DESC LIMIT 1
"""


async def record_of(tx: Tx, paper: Paper, ref: Ref | None) -> UUID | None:
    """A customer stands for their latest document of the kind, and so does an order."""
    paper.require_access(tx)
    named = {"field": FieldName("id"), "kind": Choice(paper.kind)}
    if ref is None:
        if paper.about:
            raise Invalid("invalid_input", msg("{field} is needed for the kind {kind}.", **named))
        return None
    if paper.about is None:
        raise Invalid("invalid_input", msg("{field} does not apply to the kind {kind}.", **named))
    if paper.about == "customer":
        customer_id: UUID = (await customers.find(tx, ref))["id"]
        return customer_id
    found = await (_order if paper.about == "sales_order" else _payment)(tx, paper, ref)
    if found is None:
        raise NotFound(
            msg("document"),
            msg("That order or customer has none of the kind {kind}.", kind=Choice(paper.kind)),
        )
    return found


async def _order(tx: Tx, paper: Paper, ref: Ref) -> UUID | None:
    found: UUID | None = await _order_named(tx, ref)
    drafts = paper.kind == "delivery_note"
    return found or await tx.value(_LATEST_ORDER, id=await _customer(tx, ref), drafts=drafts)


async def _payment(tx: Tx, paper: Paper, ref: Ref) -> UUID | None:
    kind = "payment" if paper.kind == "receipt" else "credit_note"
    found: UUID | None = None
    if isinstance(ref, UUID):
        found = await tx.value(_IS_PAYMENT, id=ref)
    elif kind == "credit_note" and (digits := _CREDIT_NOTE_NUMBER.fullmatch(ref)):
        number = numbering.written("credit_note", int(digits[1]))
        found = await tx.value(_NUMBERED_NOTE, number=number)
    if found is None:
        if order_id := await _order_named(tx, ref):
            found = await tx.value(_LATEST_ON_ORDER, id=order_id, kind=kind)
        else:
            found = await tx.value(_LATEST_PAYMENT, id=await _customer(tx, ref), kind=kind)
    return found


async def _order_named(tx: Tx, ref: Ref) -> UUID | None:
    with suppress(NotFound):
        order_id: UUID = (await orders.find(tx, ref))["id"]
        return order_id
    return None


async def _customer(tx: Tx, ref: Ref) -> UUID:
    try:
        customer_id: UUID = (await customers.find(tx, ref))["id"]
    except (NotFound, Unresolved) as refusal:
        if refusal.details.get("candidates"):
            raise
        raise NotFound(msg("order, payment or customer")) from None
    return customer_id
