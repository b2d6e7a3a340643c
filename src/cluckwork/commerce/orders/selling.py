"""Taking an order, as a draft or as a finished sale, and editing a draft."""

from typing import Any

from pydantic import Field

from cluckwork.commerce import duplicates, ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import pricing, records, storing
from cluckwork.commerce.orders.closing import Closing, Discounted, Sale, close, sale_of
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Partial, Ref, Text, Version
from cluckwork.core.kinds import check_version
from cluckwork.core.money import Percent
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.commerce import orders


class NewSale(Closing):
    customer: Ref = Field(validation_alias="customer_id", description="Name or id.")
    lines: pricing.NewLines = Field(description="What is sold.")
    order_date: Day | None = Field(None, description="Default today. A draft may be dated ahead.")
    due_date: Day | None = Field(None, description="Default: by the customer's terms.")
    discount_percent: Percent | None = Field(
        None, description="10 takes 10% off the list price of lines with no unit_price."
    )
    note: Text | None = Field(None, description="Free text.")
    confirm: bool = Field(False, description="False keeps it as a draft.")


class DraftPatch(Discounted, Partial):
    version: Version
    customer: Ref | None = Field(None, validation_alias="customer_id", description="Name or id.")
    lines: pricing.NewLines | None = Field(None, description="Replaces all the lines.")
    order_date: Day | None = Field(None, description="May be ahead.")
    due_date: Day | None = Field(None, description="When payment is due.")
    note: Text | None = Field(None, description="Free text.")


@writes("sales_order.create")
async def record_sale(tx: Tx, data: NewSale) -> Sale:
    if data.payment and not data.confirm:
        raise Invalid("not_confirmed", "A draft cannot be paid. Set `confirm` to true.")
    customer = await customers.find_active(tx, data.customer)
    lines = await pricing.price(tx, data.lines, data.discount_percent)
    account = await ledger.lock(tx, customer["id"])
    new = storing.Unsaved(
        account,
        data.order_date or tx.today,
        data.due_date,
        lines,
        data.confirm,
        data.discount_reason,
        data.discount_note,
        data.note,
    )
    if tx.holds_duplicates:
        await duplicates.hold_sale(tx, account, new.order_date, pricing.total_of(lines))
    await storing.insert(tx, [new])
    order = await records.find(tx, new.id)
    shown = await records.show(tx, order)
    tx.audit("sales_order", new.id, "created", after=shown)
    if data.confirm:
        return await close(tx, account, order, lines, data.payment)
    return sale_of(tx, account, shown)


@writes("sales_order.update")
async def update_draft(tx: Tx, ref: Ref, data: DraftPatch) -> records.Order:
    values: dict[str, Any] = data.changes()
    for name in ("customer", "lines", "order_date"):
        if values.get(name, ...) is None:
            raise Invalid("invalid_input", f"{name}: an order must have this.")
    if data.customer:
        values["customer_id"] = (await customers.find_active(tx, values.pop("customer")))["id"]
        _, order = await records.lock(tx, ref, values["customer_id"])
        account = await ledger.lock(tx, values["customer_id"])
    else:
        account, order = await records.lock(tx, ref)
    if order["status"] != "draft":
        raise Conflict(
            "not_a_draft", f"This order is {order['status']}, and only a draft can be edited."
        )
    check_version(order["version"], data.version)
    before = await records.show(tx, order)

    if data.lines:
        lines = await pricing.price(tx, values.pop("lines"))
        await storing.replace_lines(tx, order["id"], lines)
        values |= storing.totals(lines)
    if data.order_date:
        values["backdated"] = data.order_date < tx.today
    order_date = data.order_date or order["order_date"]
    chosen = values.get("due_date", order["due_date"] if order["due_date_chosen"] else None)
    values["due_date"] = storing.due_date(tx, account, order_date, chosen)
    await tx.update(orders, order["id"], values | {"due_date_chosen": chosen is not None})

    after = await records.load(tx, order["id"])
    tx.audit("sales_order", after.id, "updated", before, after)
    return after
