"""Editing a draft. Its lines keep their prices while their product and unit stay the same."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import posting, pricing, records
from cluckwork.commerce.orders.lines import SoldLines
from cluckwork.commerce.sales.limits import Discounted
from cluckwork.core import holds
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import Day, Partial, Ref, Text, Version
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import Choice, FieldName, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row


class DraftPatch(Discounted, Partial):
    version: Version
    customer: Ref | None = Field(None, validation_alias="customer_id", description="Name or id.")
    lines: SoldLines | None = Field(
        None, description="Replaces all lines. The same goods keep their price."
    )
    order_date: Day | None = Field(None, description="May be ahead.")
    due_date: Day | None = Field(None, description="When payment is due.")
    note: Text | None = Field(None, description="Free text.")


@writes("sales_order.update")
async def update(tx: Tx, ref: Ref, data: DraftPatch) -> records.Order:
    changes: dict[str, Any] = data.changes()
    for name in ("customer", "lines", "order_date"):
        if changes.get(name, ...) is None:
            raise Invalid(
                "invalid_input", msg("{field}: an order must have this.", field=FieldName(name))
            )
    buyer = await customers.find_active(tx, changes.pop("customer")) if data.customer else None
    account, row = await records.lock(tx, ref, *([buyer["id"]] if buyer else []))
    _check_is_draft(row)
    check_version(row["version"], data.version)
    draft = await posting.reopen(tx, account, row)

    if data.order_date:
        changes["backdated"] = data.order_date < tx.today
        if data.order_date < min(tx.today, draft.order_date):
            holds.happened_on(tx, data.order_date, "order_date")
    day, lines = data.order_date or draft.order_date, draft.lines
    terms = pricing.Terms.of(await customers.find(tx, account.customer_id), day)
    if buyer and buyer["id"] != account.customer_id:
        changes["account"] = await ledger.lock(tx, buyer["id"])
        before, terms = terms, pricing.Terms.of(buyer, day)
        lines = await pricing.for_customer(tx, lines, before, terms)
    if data.lines:
        # A draft that has waited is confirmed as today's, so its new lines take today's prices.
        backdated = changes.get("backdated", draft.backdated)
        terms = replace(terms, day=day if backdated else max(day, tx.today))
        lines = await pricing.price(tx, data.lines, terms, earlier=lines)
    due_date = changes.get("due_date", draft.chosen_due_date)
    changes |= {"lines": lines, "due_date": due_date, "due_date_chosen": None}
    (updated,) = await posting.post(tx, [replace(draft, **changes)])
    return updated


def _check_is_draft(order: Row) -> None:
    if order["status"] == "draft":
        return
    text = msg(
        "This order is {status}, and only a draft can be edited.", status=Choice(order["status"])
    )
    if order["status"] == "confirmed":
        text = msg(
            "This order is confirmed, and only a draft can be edited. An owner or manager can "
            "correct the sale's prices, customer or due date."
        )
    raise Conflict("not_a_draft", text)
