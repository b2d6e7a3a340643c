"""Making a sale of an order: its limits, its posting, the money taken with it, and the reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from cluckwork.commerce import duplicates, ledger, walk_in
from cluckwork.commerce.allocations import settling
from cluckwork.commerce.orders import posting, records
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.payments import posting as money
from cluckwork.commerce.payments.records import Payment, ReceivedBy, sees_accounts
from cluckwork.commerce.sales import limits
from cluckwork.core import holds
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Input, Text
from cluckwork.core.messages import FieldName, Remedy, msg
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended


class PaidNow(Input):
    amount: PositiveAmount | None = Field(None, description="Default: the order's total.")
    method: ReceivedBy = "other"
    reference: Text | None = Field(None, description="Such as a receipt number.")
    payment_date: Day | None = Field(None, description="Default: the order's date.")
    use_credit: bool = Field(False, description="Default amount less credit.")
    keep_surplus_as_credit: bool = Field(False, description="Accept more than the total.")


class Confirming(limits.Discounted):
    payment: PaidNow | None = Field(None, description="Money taken now. Not for workers.")
    allow_expired: bool = Field(False, description="Sell eggs past their date.")


@dataclass(slots=True)
class Sale(records.Order):
    """An order as a write left it. The fields below are filled only for the money tier."""

    payment: Payment | None = None
    customer_outstanding: Money | None = None
    credit_left: Money | None = None  # Null when the customer has no limit.
    limits_exceeded: list[limits.Limit] | None = None


async def sell(tx: Tx, order: Unsaved, paid: PaidNow | None) -> Sale:
    """Post an order that is being confirmed. A refusal here rolls all of it back."""
    if paid:
        tx.require(SALES_ACCESS, msg("take a payment"))
    return await sell_and_collect(tx, order, paid)


async def sell_and_collect(tx: Tx, order: Unsaved, paid: PaidNow | None) -> Sale:
    """`sell`, for a delivery, on which a worker too may take money."""
    account = order.account
    exceeded = limits.check_discount(tx, order, order.lines)
    entry = await _payment(tx, order, paid) if paid else None
    paid_minor = entry.amount_minor if entry else 0
    if account.customer_id == walk_in.ID and paid_minor != order.total_minor:
        raise _not_paid_in_full(tx, order)
    if entry:
        await duplicates.hold_reference(tx, entry)

    (shown,) = await posting.post(tx, [order])
    payment = (await money.post(tx, [entry]))[0] if entry else None
    open_minor = max(0, order.total_minor - paid_minor)
    if open_minor:
        settled = await settling.settle_sale(
            tx, account.customer_id, order.order_date, shown.due_date
        )
        if entry or settled.applied:
            open_minor = (await records.find(tx, order.id))["open_minor"]
    shown.outstanding = shown.outstanding and tx.money(open_minor)
    exceeded += limits.check_credit(tx, account, unpaid=open_minor > 0)
    return sale_of(tx, account, shown, payment, exceeded)


def sale_of(
    tx: Tx,
    account: ledger.Account,
    order: records.Order,
    payment: Payment | None = None,
    exceeded: Sequence[limits.Limit] = (),
) -> Sale:
    sale = extended(order, Sale, payment=payment)
    if sees_accounts(tx):
        sale.limits_exceeded = list(exceeded)
        if order.customer_id:
            sale.customer_outstanding = tx.money(account.outstanding_minor)
        if account.credit_limit_minor is not None:
            sale.credit_left = tx.money(account.credit_limit_minor - account.outstanding_minor)
    return sale


async def _payment(tx: Tx, order: Unsaved, paid: PaidNow) -> money.Unsaved | None:
    account, total_minor = order.account, order.total_minor
    amount_minor = tx.minor_units_or_none(paid.amount, "payment.amount")
    if amount_minor is None:
        uses_credit = paid.use_credit and account.customer_id != walk_in.ID
        credit_minor = max(0, -account.outstanding_minor) if uses_credit else 0
        amount_minor = max(0, total_minor - credit_minor)
    if not amount_minor:
        return None
    surplus = amount_minor > total_minor and account.customer_id != walk_in.ID
    if surplus and not paid.keep_surplus_as_credit:
        raise Invalid(
            "overpayment",
            msg(
                "The sale comes to {total}, so this is {excess} too much. "
                "If change was given, enter only what was kept.",
                total=tx.money(total_minor),
                excess=tx.money(amount_minor - total_minor),
            ),
            Remedy(
                msg("To keep the rest for the customer"),
                "payment.keep_surplus_as_credit",
                control=msg("Keep the rest as credit"),
            ),
        )
    day = paid.payment_date and holds.happened_on(tx, paid.payment_date, "payment.payment_date")
    return money.Unsaved(
        account=account,
        kind="payment",
        payment_date=day or order.order_date,
        amount_minor=amount_minor,
        method=paid.method,
        order_id=order.id,
        reference=paid.reference,
        keep_surplus=surplus,
    )


def _not_paid_in_full(tx: Tx, order: Unsaved) -> Invalid:
    return Invalid(
        "customer_required",
        msg(
            "A sale with no {customer} needs a {payment} of exactly its total, {total}. "
            "If anything is left owing or kept as credit, name the customer.",
            customer=FieldName("customer"),
            payment=FieldName("payment"),
            total=tx.money(order.total_minor),
        ),
    )
