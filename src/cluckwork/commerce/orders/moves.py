"""An order's transitions: confirm, cancel, delete and void."""

from typing import Any

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import exports, records, storing
from cluckwork.commerce.orders.closing import Closing, Sale, close, sale_of
from cluckwork.commerce.orders.pricing import Line
from cluckwork.core.access import (
    ADMIN_ONLY,
    SALES_FLOW,
    SALES_WRITE,
)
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
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.commerce import orders
from cluckwork.production.stock import drawing

_RELEASE_MONEY = """
    WITH released AS (
        DELETE FROM allocations WHERE farm_id = :farm AND order_id = :id AND NOT voided
        RETURNING payment_id, amount_minor)
    UPDATE payments p SET unapplied_minor = p.unapplied_minor + r.amount_minor
    FROM released r WHERE p.farm_id = :farm AND p.id = r.payment_id
"""


class Confirmation(Closing):
    order_date: Day | None = Field(None, description="Default today, or a backdated draft's date.")
    version: Version | None = Field(None, description="Refuse if the draft has changed since.")


class Voiding(WithReason):
    keep_payments_as_credit: bool = Field(
        False, description="Needed to void an order that has money applied."
    )


@writes("sales_order.confirm")
async def confirm(tx: Tx, ref: Ref, data: Confirmation) -> Sale:
    account, draft = await _lock_for(tx, ref, "confirmed")
    check_version(draft["version"], data.version)
    backdated_to = draft["order_date"] if draft["backdated"] else None
    order_date = tx.not_in_future(data.order_date or backdated_to, "order_date")
    chosen = max(draft["due_date"], order_date) if draft["due_date_chosen"] else None
    values = {
        "order_date": order_date,
        "due_date": storing.due_date(tx, account, order_date, chosen),
        "open_minor": draft["total_minor"],
        "discount_reason": data.discount_reason or draft["discount_reason"],
        "discount_note": data.discount_note or draft["discount_note"],
    }
    await _move(tx, draft, "confirmed", values)
    await storing.mark_sold(tx, draft["id"], order_date)
    await ledger.post(tx, "confirmed_minor", [(account, draft["total_minor"])])
    lines = [Line(*row[1:]) for row in await records.line_rows(tx, [draft["id"]])]
    return await close(tx, account, await records.find(tx, draft["id"]), lines, data.payment)


@writes("sales_order.cancel")
async def cancel(tx: Tx, ref: Ref) -> Sale:
    account, draft = await _lock_for(tx, ref, "cancelled")
    return sale_of(tx, account, await _move(tx, draft, "cancelled", {}))


@writes("sales_order.delete")
async def delete(tx: Tx, ref: Ref) -> Sale:
    account, draft = await _lock_for(tx, ref, DELETED)
    before = await records.show(tx, draft)
    await tx.execute("DELETE FROM orders WHERE farm_id = :farm AND id = :id", id=before.id)
    tx.audit("sales_order", before.id, DELETED, before=before)
    return sale_of(tx, account, before)


@writes("sales_order.void")
async def void(tx: Tx, ref: Ref, data: Voiding) -> Sale:
    account, order = await _lock_for(tx, ref, "voided")
    applied_minor = order["total_minor"] - order["open_minor"]
    if applied_minor and not data.keep_payments_as_credit:
        raise Conflict(
            "has_payments",
            f"{tx.money(applied_minor)} is applied to this order. Void those payments first, or "
            "set keep_payments_as_credit to leave the money with the customer.",
        )
    voided = await _move(tx, order, "voided", {"open_minor": 0, "void_reason": data.reason})
    await storing.mark_sold(tx, order["id"], None)
    await tx.execute(_RELEASE_MONEY, id=order["id"])
    await ledger.post(tx, "confirmed_minor", [(account, order["total_minor"])], sign=-1)
    await ledger.settle(tx, account.customer_id)
    await drawing.put_back(tx, order["id"])
    return sale_of(tx, account, voided)


async def _lock_for(tx: Tx, ref: Ref, to: str) -> tuple[ledger.Account, Row]:
    account, order = await records.lock(tx, ref)
    KIND.check_move(tx, order["status"], to)
    return account, order


async def _move(tx: Tx, order: Row, to: str, values: dict[str, Any]) -> records.Order:
    before = await records.show(tx, order)
    await tx.update(orders, before.id, values | {"status": to})
    after = await records.load(tx, before.id)
    tx.audit("sales_order", before.id, to, before, after)
    return after


KIND = RecordKind(
    name="sales_order",
    noun=msg("order"),
    table=orders,
    label=f"r.reference || ' for ' || {name_in('customers', 'customer_id')}",
    view=records.Order,
    load=records.load,
    title=lambda order: order.reference,
    found_by="reference",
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
        voiding("confirmed", ADMIN_ONLY, void, Voiding),
    ],
    moved=Sale,
    facts="customer order_date due_date total discount_reason lines",
    exports=[exports.INVOICES, exports.ORDERS],
    api_path="/sales",
    page_path="/orders",
)
