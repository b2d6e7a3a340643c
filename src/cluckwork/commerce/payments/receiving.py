"""Money in: a payment against one order, or against all that a customer owes."""

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import posting
from cluckwork.commerce.payments.records import Payment, ReceivedBy
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref
from cluckwork.core.money import PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row


class OrderPaymentInput(posting.Entry):
    amount: PositiveAmount = Field(description='In the farm\'s currency, such as "500".')
    method: ReceivedBy = "other"


class CustomerPaymentInput(OrderPaymentInput):
    keep_surplus_as_credit: bool = Field(
        False, description="Accept more than the customer owes, and keep the rest as credit."
    )


@writes("payment.create")
async def pay(
    tx: Tx,
    data: OrderPaymentInput,
    *,
    customer: Ref | None = None,
    order: Ref | None = None,
) -> posting.Receipt:
    tx.require(SALES_ACCESS, "take a payment")
    amount_minor = tx.minor_units(data.amount)
    account, named = await posting.lock_account(tx, customer, order)
    entry = await posting.prepare(tx, account, "payment", data, amount_minor, data.method)
    if named:
        return posting.receipt(tx, account, *await pay_order(tx, entry, named))
    if not (isinstance(data, CustomerPaymentInput) and data.keep_surplus_as_credit):
        _check_no_surplus(tx, account, amount_minor)
    (payment,) = await posting.insert(tx, [entry])
    matches = await ledger.spend(tx, account.customer_id, [entry.credit()])
    return posting.receipt(tx, account, payment, matches)


async def pay_order(
    tx: Tx, entry: posting.Unsaved, order: Row
) -> tuple[Payment, list[ledger.Match]]:
    debt = orders.debt_of(order)
    check_fits(tx, debt, entry.amount_minor)
    entry.order_id = debt.order_id
    (payment,) = await posting.insert(tx, [entry])
    matches = ledger.match([entry.credit()], [debt])
    await ledger.apply(tx, matches)
    return payment, matches


def check_fits(tx: Tx, debt: ledger.Debt, amount_minor: int) -> None:
    if amount_minor > debt.open_minor:
        raise Invalid(
            "overpayment",
            f"Only {tx.money(debt.open_minor)} is outstanding on {debt.reference}. Pay no more "
            "than that, or record the payment for the customer instead of the order.",
        )


def _check_no_surplus(tx: Tx, account: ledger.Account, amount_minor: int) -> None:
    owed = max(0, account.outstanding_minor)
    if amount_minor > owed:
        raise Invalid(
            "surplus",
            f"{account.name} owes {tx.money(owed)}, so this is {tx.money(amount_minor - owed)} "
            "too much. Check the amount, or set keep_surplus_as_credit.",
        )
