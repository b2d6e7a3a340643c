"""Models retry under fresh keys, so a repeat of what was just recorded is held back."""

from datetime import date
from uuid import UUID

from cluckwork.commerce.ledger import Account
from cluckwork.core.errors import Conflict
from cluckwork.core.transaction import Tx

WINDOW_MINUTES = 10

_JUST_NOW = f"""
    farm_id = :farm AND customer_id = :customer
    AND created_at > now() - interval '{WINDOW_MINUTES} minutes' LIMIT 1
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
        raise _held(f"An order of {tx.money(total_minor)} for {account.name}", twin)


async def hold_payment(tx: Tx, account: Account, kind: str, day: date, amount_minor: int) -> None:
    customer = account.customer_id
    if twin := await tx.value(_PAYMENT, customer=customer, kind=kind, day=day, amount=amount_minor):
        what = kind.replace("_", " ")
        raise _held(f"A {what} of {tx.money(amount_minor)} for {account.name}", twin)


def _held(what: str, twin: UUID) -> Conflict:
    return Conflict(
        "possible_duplicate",
        f"{what} with this date was recorded in the last {WINDOW_MINUTES} minutes, so nothing was "
        "written. If this really is another, repeat the call with allow_duplicate.",
        existing_id=twin,
    )
