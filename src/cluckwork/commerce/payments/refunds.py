"""Refunds: a customer's credit paid back out."""

from pydantic import Field

from cluckwork.commerce import walk_in
from cluckwork.commerce.payments import posting, receiving, recording
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import METHODS, Method
from cluckwork.commerce.receivables.statement import ENTRIES
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.inputs import Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

# The most that was owed at the close of the refund's day or of any later refund's, less today's
# debt. A write-off that a late payment has left unused is credit that nobody paid for.
_OWED_THEN = f"""
    SELECT greatest(-coalesce(sum(minor), 0), max(-later) FILTER (WHERE refunded))
           + (SELECT coalesce(sum(unapplied_minor), 0) FROM payments
              WHERE farm_id = :farm AND customer_id = :customer AND unapplied_minor > 0
                AND kind = 'write_off')
    FROM (SELECT sum(minor) AS minor, bool_or(kind = 'refund') AS refunded,
                 sum(sum(minor)) OVER (ORDER BY day DESC) - sum(minor) AS later
          FROM {ENTRIES} WHERE day > :day GROUP BY day) days
"""
# What the other walk-in buyers have owed since the refund's day, each net of their own credit.
_OWED_BY_STRANGERS = """
    SELECT coalesce(sum(greatest(0, o.total_minor - (
        SELECT coalesce(sum(amount_minor), 0) FROM payments
        WHERE farm_id = :farm AND order_id = o.id AND status <> 'voided'
          AND (returned_on IS NULL OR returned_on > :day)))), 0)
    FROM orders o
    WHERE o.farm_id = :farm AND o.customer_id = :customer AND o.open_minor > 0
      AND o.order_date <= :day
"""


class NewRefund(receiving.NewMoney):
    method: Method = Field(description=METHODS)
    reason: Text | None = Field(None, description="Why.")
    order: Ref | None = Field(
        None, validation_alias="order_id", description="Finds the buyer of a walk-in sale."
    )


@writes("refund.create")
async def issue(tx: Tx, customer: Ref | None, data: NewRefund) -> recording.Receipt:
    tx.require(ADMIN_ONLY, msg("give a refund"))
    amount_minor = tx.minor_units(data.amount)
    account, order = await recording.lock_account(tx, customer, data.order)
    entry = await recording.prepare(tx, account, "refund", data, amount_minor, data.method)
    entry.reason, entry.money_account = data.reason, data.account
    if amount_minor > (credit_minor := await _refundable(tx, entry, order)):
        raise posting.exceeds_credit(tx, entry, credit_minor)
    return await recording.record(tx, entry)


async def _refundable(tx: Tx, refund: Unsaved, order: Row | None) -> int:
    """The credit of its day, as far as later refunds have not paid that out."""
    whose = {"customer": refund.account.customer_id, "day": refund.payment_date}
    credit_minor = -refund.account.outstanding_minor - int(await tx.value(_OWED_THEN, **whose))
    if refund.account.customer_id == walk_in.ID:
        if order and order["open_minor"]:  # This buyer owes, so any credit is another's.
            return 0
        credit_minor += int(await tx.value(_OWED_BY_STRANGERS, **whose))
    return max(0, credit_minor)
