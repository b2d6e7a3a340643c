"""What payments, credit notes and refunds share: the lock, the stored entry and its receipt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import duplicates, ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments.records import Kind, Method, Payment
from cluckwork.core import clock
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Input, Ref, Text
from cluckwork.core.money import Money
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.db.schema.payments import payments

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
) -> Unsaved:
    day = tx.not_in_future(data.payment_date, "payment_date")
    if tx.holds_duplicates:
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
