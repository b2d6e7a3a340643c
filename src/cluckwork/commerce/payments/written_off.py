"""A debt that was written off is not settled a second time, which would make unpaid-for credit."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from cluckwork.commerce.payments.entries import Refuse, Unsaved
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx

_ON_ORDERS = """
    SELECT sum(a.amount_minor) > 0 FROM allocations a
    JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id AND p.kind = 'write_off'
    WHERE a.farm_id = :farm AND a.debt_id = ANY(:ids) AND NOT a.voided
"""
_ON_ACCOUNT = """
    SELECT written_off_minor FROM balances WHERE farm_id = :farm AND customer_id = :customer
"""


async def on_orders(tx: Tx, order_ids: list[UUID]) -> bool:
    return bool(await tx.value(_ON_ORDERS, ids=order_ids))


async def on_account(tx: Tx, customer_id: UUID) -> bool:
    return bool(await tx.value(_ON_ACCOUNT, customer=customer_id))


async def refuse_as_credit(tx: Tx, entries: Sequence[Unsaved], refuse: Refuse) -> None:
    """Refuse the money for a written-off debt that would leave its customer with credit."""
    taken = Counter[UUID]()
    for entry in entries:
        if entry.kind == "refund" or entry.returned_on:
            continue
        taken[entry.account.customer_id] += entry.amount_minor
        if entry.assumed:  # An import only puts back what it took out, or fills what is open.
            continue
        too_much = taken[entry.account.customer_id] > entry.account.outstanding_minor
        if too_much and (cause := await _settled_already(tx, entry)):
            refuse(entry, Conflict("has_write_off", cause))


async def _settled_already(tx: Tx, entry: Unsaved) -> Message | None:
    if entry.order_ids and await on_orders(tx, entry.order_ids):
        return msg(
            "That order was written off, so this would leave {name} with credit. Void the "
            "write-off first, and record it again afterwards for what is still owed.",
            name=entry.account.name,
        )
    unnamed_note = entry.kind == "credit_note" and not (entry.goods or entry.order_id)
    if unnamed_note and await on_account(tx, entry.account.customer_id):
        return msg(
            "A debt of {name} was written off, and this would leave them with credit. If it is "
            "for that debt, void the write-off first. Otherwise name its order.",
            name=entry.account.name,
        )
    return None
