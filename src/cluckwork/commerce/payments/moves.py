"""A payment's transitions: voided if it was a mistake, returned if it later bounced."""

from dataclasses import replace
from datetime import date
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.allocations import settling, undoing
from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.payments import exports, posting, recording, records, totals, voiding
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.commerce.payments.recording import Receipt
from cluckwork.core import holds, kinds
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.inputs import Day, Input, Text, WithReason
from cluckwork.core.kinds import Move, RecordKind, name_in
from cluckwork.core.messages import Choice, msg
from cluckwork.core.own_corrections import require_admin_or_author
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.payments import payments
from cluckwork.production.stock import drawing


class Returning(Input):
    date: Day | None = Field(None, description="For `returned`: when it came back. Default today.")
    reason: Text | None = Field(None, description="Why.")


@writes("payment.void")
async def void(tx: Tx, payment_id: UUID, data: WithReason) -> Receipt:
    """The receipt's allocations are of other credit, which now covers what this reopened."""
    account, row = await _lock_for(tx, payment_id, "voided")
    if row["kind"] != "payment" or row["returned_on"]:
        tx.require(ADMIN_ONLY, KIND.doing("voided"))
    await require_admin_or_author(tx, payment_id, msg("void a payment"))
    days = await voiding.void(tx, {account.customer_id: account}, [row], data.reason)
    if row["kind"] == "credit_note":
        await drawing.undo_return(tx, payment_id)
    settled = await settling.settle(tx, days)
    return recording.receipt(tx, account, await records.load(tx, payment_id), settled.applied)


@writes("payment.return")
async def mark_returned(tx: Tx, payment_id: UUID, data: Returning) -> Receipt:
    """It counts until that day, so the reports of earlier days stay as they were."""
    account, row = await _lock_for(tx, payment_id, "returned")
    day = holds.happened_on(tx, data.date, "date")
    posting.check_return_date(tx, Unsaved.of(account, row), day)
    tx.post_on(day)
    if data.reason:
        tx.audit_notes["reason"] = data.reason
    await movements.reverse(tx, payment_id, day)
    return await _set_returned(tx, account, row, day)


@writes("payment.restore")
async def restore(tx: Tx, payment_id: UUID) -> Receipt:
    """For a payment that was marked returned by mistake."""
    account, row = await _lock_for(tx, payment_id, "recorded")
    tx.post_on(row["returned_on"], msg("Record the money as a new payment on a later day."))
    await movements.undo_reverse(tx, payment_id)
    return await _set_returned(tx, account, row, None)


async def _lock_for(tx: Tx, payment_id: UUID, to: str) -> tuple[ledger.Account, Row]:
    account = await ledger.lock(tx, (await records.find(tx, payment_id))["customer_id"])
    row = await records.find(tx, payment_id)
    if row["customer_id"] != account.customer_id:
        raise voiding.moved_meanwhile()
    KIND.check_move(tx, row["status"], to)
    return account, row


async def _set_returned(tx: Tx, account: ledger.Account, row: Row, day: date | None) -> Receipt:
    before = Unsaved.of(account, row)
    after = replace(before, returned_on=day)
    await totals.count(tx, [before], -1)
    await totals.count(tx, [after])
    await undoing.free_money(tx, [after.id])
    await tx.update(
        payments,
        after.id,
        {"status": after.status, "returned_on": day, "unapplied_minor": after.amount_minor},
    )
    settled = await settling.settle(tx, {account.customer_id: after.payment_date})
    shown = await records.load(tx, after.id)
    tx.audit("payment", after.id, "returned" if day else "restored", records.show(tx, row), shown)
    return recording.receipt(tx, account, shown, settled.applied)


KIND = RecordKind(
    name="payment",
    noun=msg("payment"),
    table=payments,
    label=name_in("customers", "customer_id"),
    view=records.Payment,
    load=records.load,
    title=lambda each: msg("{kind} of {amount}", kind=Choice(each.kind), amount=each.amount),
    readers=SALES_ACCESS,
    write_scope=SALES_WRITE,
    moves=[
        kinds.voiding("recorded", SALES_ACCESS, void, WithReason),
        Move(
            "recorded",
            "returned",
            ADMIN_ONLY,
            "return",
            msg(
                "For a bounced cheque or a reversed transfer. The payment counts until the day it "
                "came back, and what it paid is then owed again."
            ),
            mark_returned,
            Returning,
        ),
        Move(
            "returned",
            "recorded",
            ADMIN_ONLY,
            "restore",
            msg("The books will read as if the payment had never come back."),
            restore,
        ),
        kinds.voiding("returned", SALES_ACCESS, void, WithReason),
    ],
    moved=Receipt,
    facts="customer payment_date amount method returned_on",
    exports=exports.ALL,
    api_path="/payments",
    page_path="/payments",
)
