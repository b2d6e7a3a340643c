"""Money in: a payment against one order, or against all that a customer owes."""

from pydantic import Field

from cluckwork.commerce.cashbook.accounts import AccountChoice
from cluckwork.commerce.payments import recording, written_off
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import ReceivedBy, sees_accounts
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import Remedy, msg, sentences
from cluckwork.core.money import PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx

KEEP_SURPLUS = Remedy(
    msg("To keep the rest as credit"),
    "keep_surplus_as_credit",
    control=msg("Keep any extra as credit"),
)


class NewMoney(recording.Entry):
    amount: PositiveAmount = Field(description='In the farm\'s currency, such as "500".')
    method: ReceivedBy = "other"
    account: AccountChoice = None


class OrderPaymentInput(NewMoney):
    keep_surplus_as_credit: bool = Field(
        False, description="Accept more than is owed, and keep the rest as credit."
    )


class CustomerPaymentInput(OrderPaymentInput):
    """The same fields. Stored idempotency keys tell the two apart by name."""


@writes("payment.create")
async def pay(
    tx: Tx, data: OrderPaymentInput, *, customer: Ref | None = None, order: Ref | None = None
) -> recording.Receipt:
    tx.require(SALES_ACCESS, msg("take a payment"))
    amount_minor = tx.minor_units(data.amount)
    account, named = await recording.lock_account(tx, customer, order)
    entry = await recording.prepare(tx, account, "payment", data, amount_minor, data.method)
    entry.order_id = named["id"] if named else None
    entry.money_account, entry.keep_surplus = data.account, data.keep_surplus_as_credit
    if not (named or entry.keep_surplus) and amount_minor > account.outstanding_minor:
        raise await _with_advice(tx, entry, _surplus(tx, entry))
    try:
        return await recording.record(tx, entry)
    except Invalid as refusal:
        if refusal.code != "overpayment":
            raise
        raise await _with_advice(tx, entry, refusal) from None


def _surplus(tx: Tx, entry: Unsaved) -> Refusal:
    if not sees_accounts(tx):
        return Invalid("surplus", msg("That is more than the customer owes. Check the amount."))
    owed = max(0, entry.account.outstanding_minor)
    return Invalid(
        "surplus",
        msg(
            "{name} owes {owed}, so this is {surplus} too much. Check the amount.",
            name=entry.account.name,
            owed=tx.money(owed),
            surplus=tx.money(entry.amount_minor - owed),
        ),
    )


async def _with_advice(tx: Tx, entry: Unsaved, too_much: Refusal) -> Refusal:
    """Keeping as credit what pays a debt that was written off would give that money away."""
    told = [too_much.text]
    if sees_accounts(tx) and await written_off.on_account(tx, entry.account.customer_id):
        told.append(msg("If this pays a debt that was written off, void the write-off first."))
    return Invalid(too_much.code, sentences(told), KEEP_SURPLUS)
