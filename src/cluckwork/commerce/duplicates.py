"""Models retry under fresh keys, so money that looks already recorded is held back."""

from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.takings import REFERENCE_KEY
from cluckwork.core import holds
from cluckwork.core.messages import Choice, msg
from cluckwork.core.transaction import Tx

_JUST_RECORDED = f"""
    SELECT id FROM payments
    WHERE farm_id = :farm AND customer_id = :customer AND payment_date = :day
      AND amount_minor = :amount AND kind = :kind AND status = 'recorded' AND {holds.JUST_NOW}
    LIMIT 1
"""
_SAME_REFERENCE = f"""
    SELECT id FROM payments
    WHERE farm_id = :farm AND reference_key = {REFERENCE_KEY} AND kind = :kind
      AND method = :method AND status = 'recorded'
    LIMIT 1
"""


async def hold_money(tx: Tx, entry: Unsaved) -> None:
    if not tx.holds_duplicates:
        return
    await hold_reference(tx, entry)
    twin = await tx.value(
        _JUST_RECORDED,
        customer=entry.account.customer_id,
        day=entry.payment_date,
        amount=entry.amount_minor,
        kind=entry.kind,
    )
    if twin:
        recorded = msg(
            "A {kind} of {amount} for {name} with this date was recorded in the last {minutes} "
            "minutes.",
            kind=Choice(entry.kind.replace("_", " ")),
            amount=tx.money(entry.amount_minor),
            name=entry.account.name,
            minutes=holds.DUPLICATE_MINUTES,
        )
        raise holds.duplicate(recorded, twin)


async def hold_reference(tx: Tx, entry: Unsaved) -> None:
    """A cheque number or a transfer's code is used once, whoever paid and however long ago."""
    if not (tx.holds_duplicates and entry.method and entry.reference):
        return
    same = {"reference": entry.reference, "kind": entry.kind, "method": entry.method}
    if twin := await tx.value(_SAME_REFERENCE, **same):
        recorded = msg(
            "A {kind} by the same method already has this reference.", kind=Choice(entry.kind)
        )
        raise holds.duplicate(recorded, twin)
