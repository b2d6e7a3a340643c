"""Money in: a payment against one order, or against all that a customer owes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import duplicates, ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments.records import Kind, Method, Payment, ReceivedBy
from cluckwork.core import clock
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Input, Ref, Text
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.db.schema.commerce import payments

MAX_ALLOCATIONS_SHOWN = 100
BALANCE_COLUMN: dict[Kind, ledger.Column] = {
    "payment": "paid_minor",
    "credit_note": "credited_minor",
    "refund": "refunded_minor",
}


class Entry(Input):
    payment_date: Day | None = Field(None, description="Default today.")
    reference: Text | None = Field(None, description="Such as a receipt number.")
    note: Text | None = Field(None, description="Free text.")


class OrderPaymentInput(Entry):
    amount: PositiveAmount = Field(description='In the farm\'s currency, such as "500".')
    method: ReceivedBy = "other"


class CustomerPaymentInput(OrderPaymentInput):
    keep_surplus_as_credit: bool = Field(
        False, description="Accept more than the customer owes, and keep the rest as credit."
    )


@dataclass(slots=True)
class Allocation:
    order_id: Id
    reference: str
    amount: Money
    outstanding: Money  # What is left to pay on that order.


@dataclass(slots=True)
class Receipt(Payment):
    """A payment, credit note or refund, with what writing it did to the account."""

    allocations: list[Allocation]
    allocation_count: int  # More than are listed only past MAX_ALLOCATIONS_SHOWN.
    customer_outstanding: Money
    customer_credit: Money


@dataclass(slots=True)
class Unsaved:
    """A payment, credit note or refund about to be stored on a locked account."""

    account: ledger.Account
    kind: Kind
    payment_date: date
    amount_minor: int
    method: Method | None
    order_id: UUID | None = None
    reference: str | None = None
    note: str | None = None
    reason: str | None = None
    id: UUID = field(default_factory=clock.new_id)

    def credit(self) -> ledger.Credit:
        return ledger.Credit(self.id, self.payment_date, self.amount_minor)


@writes
async def pay(
    tx: Tx,
    data: OrderPaymentInput,
    *,
    customer: Ref | None = None,
    order: Ref | None = None,
    hold_duplicate: bool = False,
) -> Receipt:
    tx.require(SALES_ACCESS, "take a payment")
    amount_minor = tx.minor_units(data.amount)
    account, named = await lock_account(tx, customer, order)
    entry = await prepare(tx, account, "payment", data, amount_minor, data.method, hold_duplicate)
    if named:
        return receipt(tx, account, *await pay_order(tx, entry, named))
    if not (isinstance(data, CustomerPaymentInput) and data.keep_surplus_as_credit):
        _check_no_surplus(tx, account, amount_minor)
    (payment,) = await insert(tx, [entry])
    matches = await ledger.spend(tx, account.customer_id, [entry.credit()])
    return receipt(tx, account, payment, matches)


async def pay_order(tx: Tx, entry: Unsaved, order: Row) -> tuple[Payment, list[ledger.Match]]:
    debt = orders.debt_of(order)
    check_fits(tx, debt, entry.amount_minor)
    entry.order_id = debt.order_id
    (payment,) = await insert(tx, [entry])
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


async def lock_account(
    tx: Tx, customer: Ref | None, order: Ref | None
) -> tuple[ledger.Account, Row | None]:
    """The account of the customer or of the order, and the order, which must be confirmed."""
    customer_id = await customers.filter_id(tx, customer)
    if order is None:
        if customer_id is None:
            raise Invalid("invalid_input", "Give a customer or an order.")
        return await ledger.lock(tx, customer_id), None
    account, named = await orders.lock(tx, order)
    if customer_id not in (None, account.customer_id):
        raise Invalid("wrong_customer", f"{named['reference']} belongs to {account.name}.")
    if named["status"] != "confirmed":
        raise Conflict(
            "not_confirmed",
            f"{named['reference']} is {named['status']}, and only a confirmed order takes money.",
        )
    return account, named


async def prepare(
    tx: Tx,
    account: ledger.Account,
    kind: Kind,
    data: Entry,
    amount_minor: int,
    method: Method | None,
    hold_duplicate: bool,
) -> Unsaved:
    day = tx.not_in_future(data.payment_date, "payment_date")
    if hold_duplicate:
        await duplicates.hold_payment(tx, account, kind, day, amount_minor)
    return Unsaved(account, kind, day, amount_minor, method, None, data.reference, data.note)


async def insert(tx: Tx, entries: Sequence[Unsaved], *, prepaid: bool = False) -> list[Payment]:
    """Store, post and audit the entries. The caller then applies or returns their money."""
    await tx.insert(payments, [_row(entry, prepaid) for entry in entries])
    for kind, column in BALANCE_COLUMN.items():
        amounts = [(each.account, each.amount_minor) for each in entries if each.kind == kind]
        await ledger.post(tx, column, amounts)
    stored = [_show(tx, entry) for entry in entries]
    for payment in stored:
        tx.audit("payment", payment.id, "created", after=payment)
    return stored


def receipt(
    tx: Tx, account: ledger.Account, payment: Payment, matches: Sequence[ledger.Match]
) -> Receipt:
    allocations = [
        Allocation(
            each.debt.order_id,
            each.debt.reference,
            tx.money(each.amount_minor),
            tx.money(each.debt.open_minor),
        )
        for each in matches[:MAX_ALLOCATIONS_SHOWN]
    ]
    owed, credit = account.outstanding_minor, max(0, -account.outstanding_minor)
    return extended(payment, Receipt, allocations, len(matches), tx.money(owed), tx.money(credit))


def _check_no_surplus(tx: Tx, account: ledger.Account, amount_minor: int) -> None:
    owed = max(0, account.outstanding_minor)
    if amount_minor > owed:
        raise Invalid(
            "surplus",
            f"{account.name} owes {tx.money(owed)}, so this is {tx.money(amount_minor - owed)} "
            "too much. Check the amount, or set keep_surplus_as_credit.",
        )


def _row(entry: Unsaved, prepaid: bool) -> dict[str, object]:
    row = {name: getattr(entry, name) for name in Unsaved.__dataclass_fields__}
    row["customer_id"] = row.pop("account").customer_id
    return row | {"unapplied_minor": 0 if prepaid or entry.kind == "refund" else entry.amount_minor}


def _show(tx: Tx, entry: Unsaved) -> Payment:
    return Payment(
        entry.id,
        entry.kind,
        entry.account.customer_id,
        entry.account.name,
        entry.payment_date,
        tx.money(entry.amount_minor),
        entry.method,
        "recorded",
        False,
        entry.order_id,
        entry.reference,
        entry.note,
        entry.reason,
        None,
    )
