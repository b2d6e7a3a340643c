"""Recording a delivery: confirming its draft with what was handed over, collected and returned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from cluckwork.commerce.customers import customers
from cluckwork.commerce.deliveries import crates, due
from cluckwork.commerce.deliveries.standing_lines import hold_quantity
from cluckwork.commerce.orders import posting, pricing, records
from cluckwork.commerce.orders.lines import MAX_LINES, Line, LineQuantity, SoldLine
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.payments.records import METHODS, Method
from cluckwork.commerce.products import products
from cluckwork.commerce.sales import moves
from cluckwork.commerce.sales.confirming import PaidNow, Sale, sell_and_collect
from cluckwork.core import holds
from cluckwork.core.access import SALES_ACCESS, SALES_FLOW
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Count, Day, Input, Ref, Text, Version
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.db.schema.deliveries import deliveries

# Customers settle a month of deliveries at the door, so only far more than that is a slip.
TIMES_THE_TOTAL = 20
USUAL_CRATES = 50

_COLLECTED_BEFORE = """
    SELECT p.id FROM orders o
    JOIN deliveries d ON d.farm_id = :farm AND d.order_id = o.id
    JOIN payments p ON p.farm_id = :farm AND p.id = d.payment_id
    WHERE o.farm_id = :farm AND o.customer_id = :customer AND o.order_date = :day
      AND o.status = 'voided' AND p.status = 'recorded' LIMIT 1
"""


def _or_zero(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    return (
        Decimal(0) if str(value).strip("0") in ("", ".") and "0" in str(value) else validate(value)
    )


class HandedOver(Input):
    product: Ref = Field(validation_alias="product_id", description="Name or id.")
    quantity: Annotated[LineQuantity, WrapValidator(_or_zero)] = Field(description="May be 0.")
    unit: Ref | None = Field(None, description="Default: as ordered.")


class Collected(Input):
    amount: PositiveAmount | None = Field(None, description="Default: the total.")
    method: Method = Field("other", description=METHODS)
    reference: Text | None = Field(None, description="Check number.")


class NewDelivery(Input):
    order: Ref | None = Field(None, validation_alias="order_id", description="Id or number.")
    customer: Ref | None = Field(
        None, validation_alias="customer_id", description="Or whose draft is due."
    )
    lines: Annotated[list[HandedOver], Field(min_length=1, max_length=MAX_LINES)] | None = Field(
        None, description="All that was handed over. Default: as ordered."
    )
    payment: Collected | None = Field(None, description="Money collected.")
    crates_out: Count = Field(0, description="Left there.")
    crates_back: Count = Field(0, description="Taken back.")
    crates_held: Count | None = Field(None, description="If counted after.")
    date: Day | None = Field(None, description="When delivered.")
    allow_expired: bool = Field(False, description="Eggs past their date.")
    version: Version | None = Field(None, description="A stale one fails.")

    @model_validator(mode="after")
    def _says_which(self) -> Self:
        if self.order is None and self.customer is None:
            raise ValueError(msg("give the order or the customer"))
        return self


@dataclass(slots=True)
class Delivery(Sale):
    collected: Money | None = None
    crates_held: int = 0  # By the customer, now.


@writes("delivery.record")
async def record(tx: Tx, data: NewDelivery) -> Delivery:
    tx.require(SALES_FLOW, msg("record a delivery"))
    order = await _confirmable(tx, data)
    customer_id = order.account.customer_id
    if data.lines:
        order = replace(order, lines=await _handed_over(tx, order, data.lines))
    _check_discount_is_explained(order)
    paid = await _paid(tx, order, data.payment) if data.payment else None
    sale = await sell_and_collect(tx, order, paid)

    counted = await _crates(tx, order, data)
    payment = sale.payment
    await tx.insert(
        deliveries, [{"order_id": order.id, "payment_id": payment and payment.id} | counted]
    )
    await crates.count(tx, order.id, customer_id)
    moved = {name: number for name, number in counted.items() if number}
    tx.audit(posting.KIND, order.id, "delivered", after=moved)
    sale.payment = payment if tx.may(SALES_ACCESS) else None
    held = await crates.held_by(tx, customer_id)
    return extended(sale, Delivery, collected=payment and payment.amount, crates_held=held)


async def _confirmable(tx: Tx, data: NewDelivery) -> Unsaved:
    day = tx.not_in_future(data.date, "date")
    row = await records.find(tx, data.order or await due.draft_of(tx, data.customer or "", day))
    if data.customer and (await customers.find(tx, data.customer))["id"] != row["customer_id"]:
        raise Invalid(
            "wrong_customer",
            msg("{order} is for {name}.", order=row["reference"], name=row["customer"]),
        )
    same = data.model_dump(include={"allow_expired", "version"})
    confirmation = moves.Confirmation(order_date=data.date or await due.missed_day(tx, row), **same)
    return await moves.confirmable(tx, row["id"], confirmation)


async def _handed_over(tx: Tx, order: Unsaved, given: Sequence[HandedOver]) -> list[Line]:
    """Ordered goods keep the draft's price, unit and flock. Others take the price of the day."""
    asked = []
    for line in (each for each in given if each.quantity):
        product_id = (await products.find(tx, line.product))["id"]
        ordered = next((each for each in order.lines if each.product_id == product_id), None)
        asked.append(
            SoldLine.model_construct(
                product=product_id,
                quantity=line.quantity,
                unit=line.unit or (ordered.unit if ordered and ordered.eggs_per_unit else None),
                flock=ordered.flock_id if ordered else None,
            )
        )
    if not asked:
        raise Invalid(
            "nothing_delivered", msg("Nothing was handed over. Cancel the draft instead.")
        )
    terms = pricing.Terms.of(await customers.find(tx, order.account.customer_id), order.order_date)
    lines = await pricing.price(tx, asked, terms, earlier=order.lines)
    for made in lines:
        same = [each for each in order.lines if each.product_id == made.product_id]
        most = sum(each.eggs or each.quantity for each in same) * holds.TIMES_BEFORE
        if same and (made.eggs or made.quantity) > most:
            hold_quantity(tx, made, same[0].quantity)
    return lines


def _check_discount_is_explained(order: Unsaved) -> None:
    """A sale's refusal would ask for the reason now, and a delivery takes none."""
    cheap = next((line for line in order.lines if line.cheaper_by_over(0)), None)
    if cheap and not order.discount_reason:
        raise Invalid(
            "discount_reason_required",
            msg(
                '"{product}" is below its list price. Edit the draft to give a {field} first.',
                product=cheap.product,
                field=FieldName("discount_reason"),
            ),
        )


async def _paid(tx: Tx, order: Unsaved, money: Collected) -> PaidNow:
    """Only the order's own total is ever compared or told, since a worker may be asking."""
    amount_minor = tx.minor_units_or_none(money.amount, "payment.amount") or 0
    if amount_minor > order.total_minor * TIMES_THE_TOTAL:
        tx.hold(
            msg(
                "{amount} was collected, and the delivery comes to {total}.",
                amount=tx.money(amount_minor),
                total=tx.money(order.total_minor),
            )
        )
    if tx.holds_duplicates and (
        twin := await tx.value(
            _COLLECTED_BEFORE, customer=order.account.customer_id, day=order.order_date
        )
    ):
        text = msg(
            "Money was recorded with that day's voided delivery, and it still counts. "
            "If this is the same money, leave the payment out."
        )
        raise holds.duplicate(text, twin)
    return PaidNow(
        amount=money.amount,
        method=money.method,
        reference=money.reference,
        keep_surplus_as_credit=True,
    )


async def _crates(tx: Tx, order: Unsaved, data: NewDelivery) -> dict[str, int]:
    held = await crates.held_by(tx, order.account.customer_id)
    usual = max(USUAL_CRATES, held, int(sum(line.quantity for line in order.lines)))
    most = max(data.crates_out, data.crates_back, data.crates_held or 0)
    if most > usual * holds.TIMES_BEFORE:
        tx.hold(msg("That is {count} crates, and they held {held}.", count=most, held=held))
    expected = held + data.crates_out - data.crates_back
    return {
        "crates_out": data.crates_out,
        "crates_back": data.crates_back,
        "crates_adjusted": 0 if data.crates_held is None else data.crates_held - expected,
    }
