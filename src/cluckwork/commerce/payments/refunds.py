"""Refunds: a customer's credit paid back out."""

from dataclasses import replace

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import posting, receiving
from cluckwork.commerce.payments.records import METHODS, Method, Payment
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref, Text
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx

_RETURN = """
    WITH used AS (
        UPDATE payments SET unapplied_minor = unapplied_minor - :amount
        WHERE farm_id = :farm AND id = :payment)
    INSERT INTO refund_allocations (farm_id, refund_id, payment_id, amount_minor, customer_id,
                                    refund_date, payment_date)
    VALUES (:farm, :refund, :payment, :amount, :customer, :refund_date, :payment_date)
"""


class NewRefund(receiving.OrderPaymentInput):
    method: Method = Field(description=METHODS)
    reason: Text | None = Field(None, description="Why. Kept for people to read.")


@writes("refund.create")
async def issue(tx: Tx, customer: Ref | None, data: NewRefund) -> posting.Receipt:
    tx.require(ADMIN_ONLY, "give a refund")
    amount_minor = tx.minor_units(data.amount)
    account, _ = await posting.lock_account(tx, customer, None)
    entry = await posting.prepare(tx, account, "refund", data, amount_minor, data.method)
    refund = await pay_out(tx, replace(entry, reason=data.reason))
    return posting.receipt(tx, account, refund, [])


async def pay_out(tx: Tx, entry: posting.Unsaved) -> Payment:
    """Store a refund, which returns the oldest credit first and none that came after it."""
    customer_id, day = entry.account.customer_id, entry.payment_date
    returned, left = [], entry.amount_minor
    for credit in await ledger.credits_of(tx, customer_id):
        if left and credit.payment_date <= day:
            amount = min(left, credit.unapplied_minor)
            left -= amount
            returned.append(
                {
                    "payment": credit.payment_id,
                    "payment_date": credit.payment_date,
                    "amount": amount,
                }
            )
    if left:
        raise Invalid(
            "refund_exceeds_credit",
            f"{entry.account.name} has {tx.money(entry.amount_minor - left)} of credit dated {day} "
            "or earlier, and a refund only pays credit back. Check the amount and the date.",
        )
    (refund,) = await posting.insert(tx, [entry])
    shared = {"refund": entry.id, "refund_date": day, "customer": customer_id}
    await tx.execute_many(_RETURN, [row | shared for row in returned])
    return refund
