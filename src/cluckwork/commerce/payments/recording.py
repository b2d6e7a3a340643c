"""What recording one payment, credit note, refund or write-off shares: lock, holds and receipt."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import Field

from cluckwork.commerce import duplicates, ledger
from cluckwork.commerce.allocations.settling import Applied
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import named_orders, posting
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.records import Kind, Method, Payment, sees_accounts
from cluckwork.core import holds
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Input, Ref, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row

MAX_ALLOCATIONS_SHOWN = 100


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
    invoice_number: str | None


@dataclass(slots=True)
class Receipt(Payment):
    """A record with what writing it did to the account, which only one who may read it learns."""

    allocations: list[Allocation]
    allocation_count: int | None  # More than are listed only past MAX_ALLOCATIONS_SHOWN.
    customer_outstanding: Money | None
    customer_credit: Money | None


async def lock_account(
    tx: Tx, customer: Ref | None, order: Ref | None
) -> tuple[ledger.Account, Row | None]:
    """The account of the customer or of the order, and the order, which must be confirmed."""
    customer_id = await customers.filter_id(tx, customer)
    if order is None:
        if customer_id is None:
            raise Invalid("invalid_input", msg("Give a customer or an order."))
        return await ledger.lock(tx, customer_id), None
    account, named = await orders.lock(tx, order)
    if customer_id not in (None, account.customer_id):
        raise Invalid(
            "wrong_customer",
            msg("{order} belongs to {name}.", order=named["reference"], name=account.name),
        )
    if named["status"] != "confirmed":
        raise named_orders.not_confirmed(named)
    return account, named


async def prepare(
    tx: Tx,
    account: ledger.Account,
    kind: Kind,
    data: Entry,
    amount_minor: int,
    method: Method | None = None,
) -> Unsaved:
    """The entry, unless it looks like one that is already recorded."""
    entry = Unsaved(
        account=account,
        kind=kind,
        payment_date=holds.happened_on(tx, data.payment_date, "payment_date"),
        amount_minor=amount_minor,
        method=method,
        reference=data.reference,
        note=data.note,
    )
    tx.post_on(entry.payment_date)  # Before any other refusal, whose advice would not help.
    await duplicates.hold_money(tx, entry)
    return entry


async def record(tx: Tx, entry: Unsaved) -> Receipt:
    posted = await posting.post_and_tell(tx, [entry])
    its_own = [each for each in posted.applied if each.payment_id == entry.id]
    return receipt(tx, entry.account, posted.payments[0], its_own)


def receipt(
    tx: Tx, account: ledger.Account, payment: Payment, applied: Iterable[Applied]
) -> Receipt:
    if not sees_accounts(tx):
        return extended(payment, Receipt, [], None, None, None)
    applied = list(applied)
    allocations = [
        Allocation(
            order_id=each.order_id,
            reference=each.reference,
            amount=tx.money(each.amount_minor),
            outstanding=tx.money(each.open_minor),
            invoice_number=each.invoice_number,
        )
        for each in applied[:MAX_ALLOCATIONS_SHOWN]
    ]
    owed, credit = account.outstanding_minor, max(0, -account.outstanding_minor)
    return extended(payment, Receipt, allocations, len(applied), tx.money(owed), tx.money(credit))
