"""What a payment, credit note, refund or write-off looks like, and reading one."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.orders import records as orders
from cluckwork.core.access import FARM_READ, SALES_ACCESS
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Ref
from cluckwork.core.messages import Message, msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, reads_by_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

Kind = Annotated[
    Literal["payment", "credit_note", "refund", "write_off", "opening_credit"], AnyCase
]
Status = Annotated[Literal["recorded", "returned", "voided"], AnyCase]
Method = Annotated[
    Literal["cash", "check", "card", "bank_transfer", "mobile_payment", "other"], AnyCase
]
METHODS = "`cash`, `check`, `card`, `bank_transfer`, `mobile_payment` or `other`."
# It defaults to `other`, since assuming cash would put the cash box out.
ReceivedBy = Annotated[Method, Field(description=f"{METHODS} Leave it out if it was not said.")]

PAYMENTS = """
    SELECT p.*,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = p.customer_id) AS customer
    FROM payments p WHERE p.farm_id = :farm
"""
_OF_ORDER = Listing(
    "order_payment",
    """SELECT a.payment_id, p.kind, p.payment_date, a.amount_minor, p.method, p.status,
              p.reference, p.note, p.number
       FROM (SELECT payment_id, CAST(sum(amount_minor) AS bigint) AS amount_minor FROM allocations
             WHERE farm_id = :farm AND debt_id = :order GROUP BY payment_id) a
       JOIN payments p ON p.farm_id = :farm AND p.id = a.payment_id
       WHERE a.amount_minor > 0""",
    {"p.payment_date": date, "a.payment_id": UUID},
)


@dataclass(slots=True)
class Payment:
    id: Id
    kind: Kind
    customer_id: Id
    customer: str
    payment_date: date
    amount: Money
    method: Method | None  # Only a payment or a refund has one.
    status: Status
    voided: bool
    order_id: Id | None  # The order that was named, if any.
    reference: str | None
    note: str | None
    reason: str | None
    void_reason: str | None
    number: str | None  # A credit note's.
    tax: Money | None  # The part of a credit note that is tax, if any is.
    returned_on: date | None


@dataclass(slots=True)
class OrderPayment:
    id: Id
    kind: Kind
    payment_date: date
    amount: Money  # The part applied to this order.
    method: Method | None
    voided: bool
    reference: str | None
    note: str | None
    number: str | None


def sees_accounts(tx: Tx) -> bool:
    """A token that may only write learns nothing of what a customer owes."""
    return tx.may(SALES_ACCESS) and tx.has_scope(FARM_READ)


def with_figures(tx: Tx, told: Message, untold: Message) -> Message:
    return told if sees_accounts(tx) else untold


def show(tx: Tx, row: Row | Mapping[str, Any]) -> Payment:
    return Payment(
        id=row["id"],
        kind=row["kind"],
        customer_id=row["customer_id"],
        customer=row["customer"],
        payment_date=row["payment_date"],
        amount=tx.money(row["amount_minor"]),
        method=row["method"],
        status=row["status"],
        voided=row["status"] == "voided",
        order_id=row["order_id"],
        reference=row["reference"],
        note=row["note"],
        reason=row["reason"],
        void_reason=row["void_reason"],
        number=row["number"],
        tax=tx.money_or_none(row["tax_minor"] or None),
        returned_on=row["returned_on"],
    )


async def find(tx: Tx, payment_id: UUID) -> Row:
    tx.require(SALES_ACCESS, msg("see payments"))
    if row := await tx.first(f"{PAYMENTS} AND p.id = :id", id=payment_id):
        return row
    raise NotFound(msg("payment"))


async def find_many(tx: Tx, payment_ids: list[UUID]) -> list[Row]:
    return await tx.all(f"{PAYMENTS} AND p.id = ANY(:ids)", ids=payment_ids) if payment_ids else []


async def load(tx: Tx, payment_id: UUID) -> Payment:
    return show(tx, await find(tx, payment_id))


get = reads(load)


@reads_by_key
async def list_for_order(tx: Tx, order: Ref, query: PageQuery) -> Page[OrderPayment]:
    """A returned payment pays nothing any more, and is left out."""
    tx.require(SALES_ACCESS, msg("see payments"))
    order_id = order if isinstance(order, UUID) else (await orders.find(tx, order))["id"]
    found = await _OF_ORDER.page(tx, query, _order_payment, order=order_id)
    if not found.items:  # A missing order must not pass for an unpaid one.
        await orders.find(tx, order_id)
    return found


def _order_payment(tx: Tx, row: Row) -> OrderPayment:
    id, kind, day, amount_minor, method, status, reference, note, number = row
    return OrderPayment(
        id=id,
        kind=kind,
        payment_date=day,
        amount=tx.money(amount_minor),
        method=method,
        voided=status == "voided",
        reference=reference,
        note=note,
        number=number,
    )
