"""Voiding a payment, credit note or refund. It stays listed, and its effect is undone."""

from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import exports, posting, records
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import WithReason
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.payments import payments

_STANDING_REFUND = """
    SELECT refund_id FROM refund_allocations WHERE farm_id = :farm AND payment_id = :id LIMIT 1
"""
_REOPEN_ORDERS = """
    WITH undone AS (
        UPDATE allocations SET voided = true WHERE farm_id = :farm AND payment_id = :id
        RETURNING order_id, amount_minor)
    UPDATE orders o SET open_minor = o.open_minor + u.amount_minor
    FROM undone u WHERE o.farm_id = :farm AND o.id = u.order_id
"""
_RESTORE_CREDIT = """
    WITH undone AS (
        DELETE FROM refund_allocations WHERE farm_id = :farm AND refund_id = :id
        RETURNING payment_id, amount_minor)
    UPDATE payments p SET unapplied_minor = p.unapplied_minor + u.amount_minor
    FROM undone u WHERE p.farm_id = :farm AND p.id = u.payment_id
"""


@writes("payment.void")
async def void(tx: Tx, payment_id: UUID, data: WithReason) -> posting.Receipt:
    """The receipt's allocations are of other credit, which now covers what this reopened."""
    account = await ledger.lock(tx, (await records.find(tx, payment_id))["customer_id"])
    row = await records.find(tx, payment_id)
    KIND.check_move(tx, row["status"], "voided")
    if refund_id := await tx.value(_STANDING_REFUND, id=payment_id):
        raise Conflict(
            "refunded", "Some of this was refunded. Void that refund first.", refund_id=refund_id
        )
    await tx.execute(_RESTORE_CREDIT if row["kind"] == "refund" else _REOPEN_ORDERS, id=payment_id)
    await tx.update(
        payments, payment_id, {"status": "voided", "unapplied_minor": 0, "void_reason": data.reason}
    )
    column = posting.BALANCE_COLUMN[row["kind"]]
    await ledger.post(tx, column, [(account, row["amount_minor"])], sign=-1)
    voided = await records.load(tx, payment_id)
    tx.audit("payment", payment_id, "voided", records.show(tx, row), voided)
    return posting.receipt(tx, account, voided, await ledger.settle(tx, account.customer_id))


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
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    moved=posting.Receipt,
    facts="customer payment_date amount method",
    exports=[exports.PAYMENTS, exports.BALANCES, exports.ALLOCATIONS],
    api_path="/payments",
    page_path="/payments",
)
