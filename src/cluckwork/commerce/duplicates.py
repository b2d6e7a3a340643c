"""Models retry under fresh keys, so a repeat of what was just recorded is held back."""

from datetime import date
from uuid import UUID

from cluckwork.commerce.ledger import Account
from cluckwork.core import holds
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx

_JUST_NOW = f"""
    farm_id = :farm AND customer_id = :customer
    AND {holds.JUST_NOW} LIMIT 1
"""
_SALE = f"""
    SELECT id FROM orders
    WHERE order_date = :day AND total_minor = :amount AND status IN ('draft', 'confirmed')
      AND {_JUST_NOW}
"""
_PAYMENT = f"""
    SELECT id FROM payments
    WHERE payment_date = :day AND amount_minor = :amount AND kind = :kind AND status = 'recorded'
      AND {_JUST_NOW}
"""


async def hold_sale(tx: Tx, account: Account, day: date, total_minor: int) -> None:
    if twin := await tx.value(_SALE, customer=account.customer_id, day=day, amount=total_minor):
        raise _held(
            msg("An order of {total} for {name}", total=tx.money(total_minor), name=account.name),
            twin,
        )


async def hold_payment(tx: Tx, account: Account, kind: str, day: date, amount_minor: int) -> None:
    customer = account.customer_id
    if twin := await tx.value(_PAYMENT, customer=customer, kind=kind, day=day, amount=amount_minor):
        what = msg(
            "A {kind} of {amount} for {name}",
            kind=kind.replace("_", " "),
            amount=tx.money(amount_minor),
            name=account.name,
        )
        raise _held(what, twin)


def _held(what: Message, twin: UUID) -> Conflict:
    recorded = msg(
        "{what} with this date was recorded in the last {minutes} minutes.",
        what=what,
        minutes=holds.DUPLICATE_MINUTES,
    )
    return holds.duplicate(recorded, twin)
