"""An order's transitions (confirm, cancel, delete and void), and the kind that declares them."""

from dataclasses import replace

from pydantic import Field

from cluckwork.commerce import walk_in
from cluckwork.commerce.orders import exports, posting, records
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.commerce.payments import order_changes
from cluckwork.commerce.sales.confirming import Confirming, Sale, sale_of, sell
from cluckwork.core import holds, own_corrections
from cluckwork.core.access import SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import Day, Ref, Version, WithReason
from cluckwork.core.kinds import (
    DELETED,
    Move,
    RecordKind,
    check_version,
    deleting,
    name_in,
    voiding,
)
from cluckwork.core.messages import Remedy, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.commerce import orders
from cluckwork.production.stock import drawing


class Confirmation(Confirming):
    order_date: Day | None = Field(None, description="Default today, or a backdated draft's date.")
    version: Version | None = Field(None, description="Refuse if the draft has changed since.")


class Voiding(WithReason):
    keep_payments_as_credit: bool = Field(
        False, description="Needed to void an order that has money applied."
    )
    eggs_returned: bool = Field(True, description="False if the eggs did not come back.")


async def confirmable(tx: Tx, ref: Ref, data: Confirmation) -> Unsaved:
    """Lock a draft, and return it as it would be confirmed. `sell` then posts it."""
    draft, row = await _lock_for(tx, ref, "confirmed")
    check_version(row["version"], data.version)
    backdated_to = draft.order_date if draft.backdated else None
    day = holds.happened_on(tx, data.order_date, "order_date") if data.order_date else backdated_to
    day, chosen = day or tx.today, draft.chosen_due_date
    return replace(
        draft,
        status="confirmed",
        order_date=day,
        due_date=chosen and max(chosen, day),
        discount_reason=data.discount_reason or draft.discount_reason,
        discount_note=data.discount_note or draft.discount_note,
        allow_expired=data.allow_expired,
    )


@writes("sales_order.confirm")
async def confirm(tx: Tx, ref: Ref, data: Confirmation) -> Sale:
    return await sell(tx, await confirmable(tx, ref, data), data.payment)


@writes("sales_order.cancel")
async def cancel(tx: Tx, ref: Ref) -> Sale:
    draft, _ = await _lock_for(tx, ref, "cancelled")
    (cancelled,) = await posting.post(tx, [replace(draft, status="cancelled")])
    return sale_of(tx, draft.account, cancelled)


@writes("sales_order.delete")
async def delete(tx: Tx, ref: Ref) -> Sale:
    draft, row = await _lock_for(tx, ref, DELETED)
    shown = await records.show(tx, row)
    await posting.erase(tx, {row["customer_id"]: draft.account}, [row])
    return sale_of(tx, draft.account, shown)


@writes("sales_order.void")
async def void(tx: Tx, ref: Ref, data: Voiding) -> Sale:
    """Its credit notes go with it, so only money that was really paid can become credit."""
    order, row = await _lock_for(tx, ref, "voided")
    # Whoever confirmed a draft made the sale, and one that a manager has corrected is theirs.
    made_by = ("created",) if row["version"] == 1 else ("confirmed", "corrected")
    await own_corrections.require_admin_or_author(tx, order.id, msg("void a sale"), actions=made_by)
    order = replace(order, status="voided", void_reason=data.reason)
    posting.check(tx, order)
    if not data.keep_payments_as_credit:
        await _refuse_if_paid(tx, row)
    (voided,) = await posting.post(tx, [order])
    await order_changes.release(tx, order.account, row, data.reason)
    await drawing.put_back(tx, order.id, eggs_returned=data.eggs_returned)
    return sale_of(tx, order.account, voided)


async def _lock_for(tx: Tx, ref: Ref, to: str) -> tuple[Unsaved, Row]:
    account, row = await records.lock(tx, ref)
    KIND.check_move(tx, row["status"], to)
    return await posting.reopen(tx, account, row), row


async def _refuse_if_paid(tx: Tx, order: Row) -> None:
    # A walk-in's payment is voided with the sale, and a worker is never told what is paid.
    if order["customer_id"] == walk_in.ID or not tx.may(SALES_ACCESS):
        return
    if paid_minor := await order_changes.paid_on(tx, order):
        raise Conflict(
            "has_payments",
            msg(
                "{paid} is applied to this order. If that money never came, void its payments "
                "first. If only a price or the customer is wrong, correct the sale instead. Money "
                "that is kept pays the next order by itself, so do not record it again.",
                paid=tx.money(paid_minor),
            ),
            Remedy(
                msg("To leave the money with the customer"),
                "keep_payments_as_credit",
                control=msg("Keep its payments as credit"),
            ),
        )


KIND = RecordKind(
    name=posting.KIND,
    noun=msg("order"),
    table=orders,
    label="coalesce(r.invoice_number, r.reference) || ' for ' || "
    + name_in("customers", "customer_id"),
    view=records.Order,
    load=records.load,
    title=lambda order: order.number,
    found_by="number",
    readers=SALES_FLOW,
    write_scope=SALES_WRITE,
    moves=[
        Move(
            "draft",
            "confirmed",
            SALES_FLOW,
            "confirm",
            msg("Confirming takes the eggs out of stock and charges the customer."),
            confirm,
            Confirmation,
        ),
        Move(
            "draft",
            "cancelled",
            SALES_FLOW,
            "cancel",
            msg("The draft stays listed as cancelled, and cannot be used again."),
            cancel,
        ),
        deleting("draft", SALES_FLOW, delete),
        voiding("confirmed", SALES_FLOW, void, Voiding),
    ],
    moved=Sale,
    facts="customer order_date due_date total discount_reason lines invoice_number",
    exports=[exports.INVOICES, exports.ORDERS],
    api_path="/sales",
    page_path="/orders",
)
