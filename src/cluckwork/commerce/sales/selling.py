"""Taking an order, as a draft or as a finished sale."""

from decimal import Decimal
from typing import Self

from pydantic import Field, model_validator

from cluckwork.commerce import ledger, walk_in
from cluckwork.commerce.customers import NewCustomer, customers
from cluckwork.commerce.orders import posting, pricing, records
from cluckwork.commerce.orders.lines import Line, NewLine, SoldLines
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.sales.confirming import Confirming, Sale, sale_of, sell
from cluckwork.core import holds
from cluckwork.core.access import FARM_READ
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Ref, Text
from cluckwork.core.messages import FieldName, msg, plural_msg
from cluckwork.core.money import Percent
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

# Two people at the gate often buy the same thing, so only a very quick repeat is suspect.
WALK_IN_DUPLICATE_MINUTES = 1

_TWIN = """
    SELECT id FROM orders
    WHERE farm_id = :farm AND customer_id = :customer AND order_date = :day
      AND total_minor = :total AND status IN ('draft', 'confirmed') AND NOT opening
      AND created_at > now() - make_interval(mins => :minutes) LIMIT 1
"""
_LATEST = """
    SELECT id FROM orders
    WHERE farm_id = :farm AND customer_id = :customer AND status = 'confirmed' AND NOT opening
    ORDER BY order_date DESC, id DESC LIMIT 1
"""


class NewSale(Confirming):
    customer: Ref | None = Field(
        None,
        validation_alias="customer_id",
        description="Name or id. Omit for a walk-in, paid in full.",
    )
    lines: SoldLines | None = Field(None, description="What is sold.")
    repeat: Ref | None = Field(
        None,
        description="An order's number, or `last`: its lines at current prices.",
    )
    order_date: Day | None = Field(None, description="Default today. A draft may be dated ahead.")
    due_date: Day | None = Field(None, description="Default: by the customer's terms.")
    discount_percent: Percent | None = Field(
        None, description="10 takes 10% off the list price of lines with no unit_price."
    )
    note: Text | None = Field(None, description="Free text.")
    confirm: bool = Field(False, description="False keeps it as a draft.")

    @model_validator(mode="after")
    def _says_what_is_sold(self) -> Self:
        if (self.lines is None) == (self.repeat is None):
            raise ValueError("give either lines or repeat")
        return self


async def take(tx: Tx, data: NewSale) -> Sale:
    """Price and post one order, inside the caller's transaction."""
    if data.payment and not data.confirm:
        raise Invalid(
            "not_confirmed", msg("A draft cannot be paid. Confirm it, or take the payment later.")
        )
    customer, lines = await priced(tx, data)
    if not (customer or data.confirm):
        raise Invalid(
            "customer_required", msg("A draft needs a {field}.", field=FieldName("customer"))
        )
    day = data.order_date or tx.today
    if day < tx.today:
        holds.happened_on(tx, day, "order_date")
    order = Unsaved(
        account=await ledger.lock(tx, customer["id"] if customer else await walk_in.ensure(tx)),
        order_date=day,
        status="confirmed" if data.confirm else "draft",
        lines=lines,
        due_date=data.due_date,
        tax_included=tx.farm.prices_include_tax,
        discount_reason=data.discount_reason,
        discount_note=data.discount_note,
        note=data.note,
        allow_expired=data.allow_expired,
    )
    if tx.holds_duplicates:
        await _hold_duplicate(tx, order)
    if data.confirm:
        return await sell(tx, order, data.payment)
    (draft,) = await posting.post(tx, [order])
    return sale_of(tx, order.account, draft)


record_sale = writes("sales_order.create")(take)


@writes("sales_order.create_with_customer")
async def record_first_sale(tx: Tx, customer: NewCustomer, data: NewSale) -> Sale:
    """Add the customer and take their order, or do neither."""
    (added,) = await customers.add(tx, [customer.changes()])
    await customers.hold_lookalike(tx, added)
    return await take(tx, data.model_copy(update={"customer": added["id"]}))


async def priced(tx: Tx, data: NewSale) -> tuple[Row | None, list[Line]]:
    customer, asked = await asked_for(tx, data)
    terms = pricing.Terms.of(customer, data.order_date or tx.today)
    return customer, await pricing.price(tx, asked, terms, data.discount_percent)


async def asked_for(tx: Tx, data: NewSale) -> tuple[Row | None, list[NewLine]]:
    """The customer and the lines, whether they were given or are an earlier order's."""
    customer = await customers.find_active(tx, data.customer) if data.customer else None
    day = data.order_date or tx.today
    asked: list[NewLine] = list(data.lines or ())
    if data.repeat:
        earlier = await _order_to_repeat(tx, data.repeat, customer)
        if earlier.customer_id and not customer:
            customer = await customers.find_active(tx, earlier.customer_id)
        asked = await _lines_like(tx, earlier, pricing.Terms.of(customer, day))
    return customer, asked


async def _order_to_repeat(tx: Tx, ref: Ref, customer: Row | None) -> records.Order:
    tx.caller.require_scope(FARM_READ)  # The reply would show what that order held.
    if str(ref).lower() != "last":
        return await records.load(tx, ref)
    if customer and (latest := await tx.value(_LATEST, customer=customer["id"])):
        return await records.load(tx, latest)
    raise Invalid(
        "nothing_to_repeat", msg("Name a customer who has a confirmed order, or give the lines.")
    )


async def _lines_like(tx: Tx, earlier: records.Order, terms: pricing.Terms) -> list[NewLine]:
    """Goods that have no usual price keep the one that they had."""
    ids: list[Ref] = [line.product_id for line in earlier.lines if line.product_id]
    if not ids or len(ids) < len(earlier.lines) or any(line.flock_id for line in earlier.lines):
        raise Invalid(
            "nothing_to_repeat",
            msg(
                "{order} cannot be repeated, since it is not all products or it sold birds. "
                "Give the lines.",
                order=earlier.invoice_number or earlier.reference,
            ),
        )
    found = await pricing.priced_products(tx, ids, terms)
    return [
        NewLine.model_construct(
            product=product["id"],
            quantity=Decimal(str(line.quantity)),
            unit=line.unit,
            unit_price=Decimal(line.unit_price.amount) if product["price_minor"] is None else None,
        )
        for line, product in zip(earlier.lines, found, strict=True)
    ]


async def _hold_duplicate(tx: Tx, order: Unsaved) -> None:
    customer_id = order.account.customer_id
    minutes = WALK_IN_DUPLICATE_MINUTES if customer_id == walk_in.ID else holds.DUPLICATE_MINUTES
    twin = await tx.value(
        _TWIN, customer=customer_id, day=order.order_date, total=order.total_minor, minutes=minutes
    )
    if twin:
        recorded = plural_msg(
            "An order of {total} for {name} with this date was recorded in the last minute.",
            "An order of {total} for {name} with this date was recorded in the last {count} "
            "minutes.",
            minutes,
            total=tx.money(order.total_minor),
            name=order.account.name,
        )
        raise holds.duplicate(recorded, twin)
