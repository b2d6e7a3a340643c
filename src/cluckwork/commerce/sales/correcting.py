"""Correcting a confirmed sale. It keeps its number, its date, its eggs and its payments."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from cluckwork.commerce import amounts, ledger, walk_in
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import posting, pricing, records
from cluckwork.commerce.orders.lines import MAX_LINES, Line
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.payments import order_changes
from cluckwork.commerce.products import products
from cluckwork.commerce.sales import limits
from cluckwork.commerce.sales.confirming import Sale, sale_of
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Input, Quantity, Ref, Version, WithReason
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import Choice, FieldName, msg
from cluckwork.core.money import Amount, Percent
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row


class CorrectedPrice(Input):
    product: Ref = Field(validation_alias="product_id", description="Name or id.")
    unit_price: Amount = Field(description="For the unit sold.")
    line: Quantity | None = Field(None, description="From 1, if on several.")


class Correction(limits.Discounted, WithReason):
    prices: Annotated[list[CorrectedPrice], Field(max_length=MAX_LINES)] = Field(
        [], description="Only those that change."
    )
    discount_percent: Percent | None = Field(None, description="Off the other lines' list prices.")
    customer: Ref | None = Field(None, validation_alias="customer_id", description="Name or id.")
    due_date: Day | None = Field(None, description="When payment is due.")
    version: Version | None = Field(None, description="If given, a stale one fails.")

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        named = (
            self.prices,
            self.customer,
            self.due_date,
            self.discount_reason,
            self.discount_note,
        )
        if not any(named) and self.discount_percent is None:
            raise ValueError("give prices, a discount, a customer or a due_date")
        return self


@writes("sales_order.correct")
async def correct(tx: Tx, ref: Ref, data: Correction) -> Sale:
    tx.require(ADMIN_ONLY, msg("correct a sale"))
    buyer = await customers.find_active(tx, data.customer) if data.customer else None
    account, row = await records.lock(tx, ref, *([buyer["id"]] if buyer else []))
    _check_is_confirmed(row)
    check_version(row["version"], data.version)
    before = order = await posting.reopen(tx, account, row)

    owner = (
        None if account.customer_id == walk_in.ID else await customers.find(tx, row["customer_id"])
    )
    terms = pricing.Terms.of(buyer or owner, order.order_date)
    if buyer and buyer["id"] != account.customer_id:
        order = await _moved(tx, order, pricing.Terms.of(owner, order.order_date), buyer)
    if data.due_date:
        order = replace(order, due_date=data.due_date, due_date_chosen=True)
    lines = await _repriced(tx, order, data, terms)
    changed = [new for new, old in zip(lines, order.lines, strict=True) if new != old]
    order = replace(
        order,
        lines=lines,
        discount_reason=data.discount_reason or order.discount_reason,
        discount_note=data.discount_note or order.discount_note,
    )
    if order.account.customer_id == walk_in.ID and order.total_minor != before.total_minor:
        raise Invalid(
            "customer_required",
            msg(
                "A walk-in sale has no account to hold the difference. Name the {field}, or void "
                "the sale, which voids its payment too, and record it again.",
                field=FieldName("customer"),
            ),
        )
    exceeded = limits.check_discount(tx, order, changed)

    tx.audit_notes["reason"] = data.reason
    await posting.post(tx, [order])
    repriced = _charges(order) != _charges(before)
    await order_changes.reallocate(tx, row, account, order.account, repriced=repriced)
    shown = await records.load(tx, order.id)
    exceeded += limits.check_credit(tx, order.account, unpaid=True)
    return sale_of(tx, order.account, shown, exceeded=exceeded)


def _charges(order: Unsaved) -> list[tuple[amounts.Number, amounts.Rate | None]]:
    return [(line.unit_price_minor, line.rate) for line in order.lines]


def _check_is_confirmed(order: Row) -> None:
    if order["status"] != "confirmed":
        raise Conflict(
            "not_confirmed",
            msg(
                "This order is {status}, and only a confirmed one is corrected. "
                "A draft is edited instead.",
                status=Choice(order["status"]),
            ),
        )


async def _moved(tx: Tx, order: Unsaved, was: pricing.Terms, buyer: Row) -> Unsaved:
    """The new customer's terms and tax apply. The prices stay, since they are what was agreed."""
    adapted = await pricing.for_customer(tx, order.lines, was, pricing.Terms.of(buyer, was.day))
    return replace(
        order,
        account=await ledger.lock(tx, buyer["id"]),
        due_date=order.chosen_due_date,
        lines=[
            replace(new, unit_price_minor=old.unit_price_minor)
            for new, old in zip(adapted, order.lines, strict=True)
        ],
    )


async def _repriced(tx: Tx, order: Unsaved, data: Correction, terms: pricing.Terms) -> list[Line]:
    given: dict[int, int] = {}
    for at, price in enumerate(data.prices):
        price_minor = tx.minor_units(price.unit_price, f"prices.{at}.unit_price")
        given |= dict.fromkeys(await _positions(tx, order, price), price_minor)
    lines = list(order.lines)
    for position, line in enumerate(lines):
        if position in given:
            lines[position] = await _at_price(tx, line, given[position], terms)
        elif data.discount_percent is not None and line.list_price_minor is not None:
            price_minor = pricing.discounted(line.list_price_minor, data.discount_percent)
            lines[position] = await _at_price(tx, line, price_minor, terms)
    return lines


async def _positions(tx: Tx, order: Unsaved, price: CorrectedPrice) -> list[int]:
    product = await products.find(tx, price.product)
    found = {
        position: (line.unit, line.unit_price_minor)
        for position, line in enumerate(order.lines)
        if line.product_id == product["id"] and price.line in (None, position + 1)
    }
    if not found:
        raise Invalid(
            "not_on_order",
            msg(
                '"{product}" is not there on this order. To change what was sold, void the order '
                "and record it again.",
                product=product["name"],
            ),
        )
    if len(set(found.values())) > 1:
        raise Invalid(
            "ambiguous_line",
            msg(
                '"{product}" is on lines {lines}, in different units or at different prices. '
                "Say which {field}.",
                product=product["name"],
                lines=", ".join(str(position + 1) for position in found),
                field=FieldName("line"),
            ),
        )
    return list(found)


async def _at_price(tx: Tx, line: Line, price_minor: int, terms: pricing.Terms) -> Line:
    if price_minor == line.unit_price_minor or not line.product_id:
        return line
    # A price that was right for that day is no discount, whether it was known then or set since.
    (product,) = await pricing.priced_products(tx, [line.product_id], terms)
    usual = [
        p for p in (line.list_price_minor, pricing.usual_price(product, line)) if p is not None
    ]
    changes: dict[str, Any] = {"list_price_minor": min(usual, default=None), "stated": None}
    if line.stated and line.stated.tax_minor and not line.rate:  # Tax at no known rate.
        net, was = amounts.extended(line.quantity, price_minor), line.stated
        tax = amounts.half_up(Fraction(net * was.tax_minor, was.net_minor or 1))
        changes["stated"] = amounts.Amounts(net, tax)
    corrected = replace(line, unit_price_minor=price_minor, **changes)
    pricing.hold_price(tx, corrected, corrected.list_price_minor or int(line.unit_price_minor))
    return corrected
