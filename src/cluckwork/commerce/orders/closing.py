"""What follows once an order is confirmed: its rules, its eggs, its payment and the credit left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import records
from cluckwork.commerce.orders.pricing import Line, eggs_by_grade
from cluckwork.commerce.payments import posting, receiving
from cluckwork.commerce.payments.records import Payment, ReceivedBy
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Text
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.db.connection import Row
from cluckwork.production.stock import drawing

Limit = Literal["credit_limit", "max_discount"]


class PaidNow(Input):
    amount: PositiveAmount | None = Field(None, description="Default: the order's total.")
    method: ReceivedBy = "other"
    reference: Text | None = Field(None, description="Such as a receipt number.")


class Discounted(Input):
    discount_reason: records.DiscountReason | None = Field(
        None,
        description="Needed to confirm a price below list: `volume`, `damaged_stock`, "
        "`long_standing_customer`, `manager_approved` or `other`.",
    )
    discount_note: Text | None = Field(None, description="Needed with `other`.")


class Closing(Discounted):
    payment: PaidNow | None = Field(None, description="Money taken now. Not for workers.")


@dataclass(slots=True)
class Sale(records.Order):
    """An order as a write left it. The fields below are filled only for the money tier."""

    payment: Payment | None = None
    customer_outstanding: Money | None = None
    credit_left: Money | None = None  # Null when the customer has no limit.
    limits_exceeded: list[Limit] | None = None


async def close(
    tx: Tx, account: ledger.Account, order: Row, lines: Sequence[Line], paid: PaidNow | None
) -> Sale:
    """The order is stored as confirmed and charged. A refusal here rolls all of that back."""
    if paid:
        tx.require(SALES_ACCESS, "take a payment")
    exceeded = _check_discount(tx, order, lines)
    await drawing.draw(tx, order["id"], order["order_date"], eggs_by_grade(lines))
    payment = await _take(tx, account, order, paid) if paid else None
    await ledger.settle(tx, account.customer_id)
    order = await records.find(tx, order["id"])
    exceeded += _check_credit(tx, account, order)
    return sale_of(tx, account, await records.show(tx, order), payment, exceeded)


def sale_of(
    tx: Tx,
    account: ledger.Account,
    order: records.Order,
    payment: Payment | None = None,
    exceeded: Sequence[Limit] = (),
) -> Sale:
    sale = extended(order, Sale)
    if tx.may(SALES_ACCESS):
        sale.payment, sale.limits_exceeded = payment, list(exceeded)
        sale.customer_outstanding = tx.money(account.outstanding_minor)
        if account.credit_limit_minor is not None:
            sale.credit_left = tx.money(account.credit_limit_minor - account.outstanding_minor)
    return sale


async def _take(tx: Tx, account: ledger.Account, order: Row, paid: PaidNow) -> Payment | None:
    amount_minor = tx.minor_units_or_none(paid.amount, "payment.amount") or order["total_minor"]
    if not amount_minor:
        return None
    entry = posting.Unsaved(
        account, "payment", order["order_date"], amount_minor, paid.method, reference=paid.reference
    )
    payment, _ = await receiving.pay_order(tx, entry, order)
    return payment


def _check_discount(tx: Tx, order: Row, lines: Sequence[Line]) -> list[Limit]:
    cheap = next((line for line in lines if line.cheaper_by_over(0)), None)
    if cheap is None:
        return []
    if not order["discount_reason"]:
        raise Invalid(
            "discount_reason_required",
            f'"{cheap.product}" is below its list price. Give a discount_reason: volume, '
            "damaged_stock, long_standing_customer, manager_approved or other.",
        )
    if order["discount_reason"] == "other" and not order["discount_note"]:
        raise Invalid("discount_note_required", "The reason `other` needs a discount_note.")
    most = tx.farm.max_discount_percent
    if most is None or not any(line.cheaper_by_over(most) for line in lines):
        return []
    if not tx.may(ADMIN_ONLY):
        raise Invalid(
            "discount_over_limit",
            f"The farm allows at most {most.normalize():f}% off. "
            "Raise the price, or keep it as a draft for a manager to confirm.",
        )
    return ["max_discount"]


def _check_credit(tx: Tx, account: ledger.Account, order: Row) -> list[Limit]:
    limit = account.credit_limit_minor
    if limit is None or account.outstanding_minor <= limit:
        return []
    # A sale that is paid for adds no debt, whatever was owed before.
    if tx.may(ADMIN_ONLY) or not order["open_minor"]:
        return ["credit_limit"]
    if tx.may(SALES_ACCESS):
        raise Invalid(
            "credit_limit_exceeded",
            f"{account.name} would owe {tx.money(account.outstanding_minor)}, which is "
            f"{tx.money(account.outstanding_minor - limit)} over the limit of {tx.money(limit)}. "
            "Take a payment with the sale, or keep it as a draft for a manager to confirm.",
        )
    if tx.dry_run:  # Previews cost nothing, so they would let a worker measure the debt.
        return []
    raise Invalid("manager_required", "A manager must confirm this sale. Keep it as a draft.")
