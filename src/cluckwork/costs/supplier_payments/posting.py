"""The one path that stores payments to suppliers, and undoing them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.payments.records import Method
from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.errors import Conflict, Invalid
from cluckwork.core.inputs import WithReason
from cluckwork.core.kinds import DELETED, RecordKind, name_in, voiding
from cluckwork.core.messages import Message, Remedy, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import access, exports, payables
from cluckwork.costs.expenses import records as expenses
from cluckwork.costs.supplier_payments import records
from cluckwork.costs.supplier_payments.records import SupplierPayment
from cluckwork.db.schema.costs import supplier_payments

KEEP_SURPLUS = Remedy(
    msg("To leave the rest with the supplier as credit"),
    "keep_surplus_as_credit",
    control=msg("Leave any extra with the supplier as credit"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsaved:
    payment_date: date
    amount_minor: int
    method: Method
    supplier_id: UUID | None = None  # That of the bill, if one is named.
    expense_id: UUID | None = None
    account_id: UUID | None = None  # By default, the method's own.
    keep_surplus: bool = False  # Lets it pay more than is left of the bill that it names.
    reference: str | None = None
    note: str | None = None
    id: UUID = field(default_factory=clock.new_id)


async def post(tx: Tx, batch: Sequence[Unsaved]) -> list[SupplierPayment]:
    """Check, store and audit the payments, move their accounts, and settle the bills."""
    access.require_role(tx)
    tx.stores_money()
    rows: list[dict[str, Any]] = []
    for new in batch:
        tx.post_on(tx.not_in_future(new.payment_date, "date"))
        account_id = new.account_id or await money_accounts.choose(tx, new.method, None)
        row = asdict(new) | {"account_id": account_id}
        del row["keep_surplus"]
        rows.append(row)
    async with payables.changing(tx, ((new.supplier_id, new.expense_id) for new in batch)):
        await _check_named_bills(tx, batch)
        await tx.insert(supplier_payments, rows)
    moved = [
        movements.Movement(
            kind="supplier_payment",
            record_id=row["id"],
            account_id=row["account_id"],
            day=row["payment_date"],
            amount_minor=-row["amount_minor"],
        )
        for row in rows
    ]
    await movements.post(tx, moved)
    stored = await records.load_all(tx, [new.id for new in batch])
    for payment in stored:
        tx.audit("supplier_payment", payment.id, "created", after=payment)
    return stored


@writes("supplier_payment.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> SupplierPayment:
    found = await records.load(tx, id)
    async with payables.changing(tx, [(found.supplier_id, found.expense_id)]):
        before = await records.load(tx, id)
        KIND.check_move(tx, before.status, "voided")
        tx.post_on(before.date, msg("Ask an owner to reopen the books."))
        await tx.update(supplier_payments, id, {"status": "voided", "void_reason": data.reason})
    await movements.erase(tx, [id])
    after = await records.load(tx, id)
    tx.audit("supplier_payment", id, "voided", before, after)
    return after


async def erase(tx: Tx, ids: Sequence[UUID]) -> None:
    """Delete payments for good, to undo an import."""
    payments = await records.load_all(tx, list(ids))
    for payment in payments:
        tx.post_on(payment.date)
        tx.audit("supplier_payment", payment.id, DELETED, before=payment)
    async with payables.changing(tx, ((each.supplier_id, each.expense_id) for each in payments)):
        await tx.execute(
            "DELETE FROM supplier_payments WHERE farm_id = :farm AND id = ANY(:ids)", ids=list(ids)
        )
    await movements.erase(tx, ids)


def too_much(tx: Tx, with_figures: Message) -> Message:
    if access.sees_costs(tx):
        return with_figures
    return msg("That is more than is owed. Check the amount and the date.")


async def _check_named_bills(tx: Tx, batch: Sequence[Unsaved]) -> None:
    named = [(new, new.expense_id) for new in batch if new.expense_id]
    bills = await expenses.find_all(tx, [id for _, id in named]) if named else []
    left = {bill["id"]: bill["open_minor"] for bill in bills}
    for (new, id), bill in zip(named, bills, strict=True):
        if bill["status"] != "recorded" or not bill["due_date"]:
            raise Conflict("not_a_bill", msg("That expense is voided, or was never a bill."))
        if bill["supplier_id"] != new.supplier_id:
            raise Invalid("wrong_supplier", msg("That bill is not from this supplier."))
        if new.amount_minor > left[id] and not (new.keep_surplus and new.supplier_id):
            text = msg("Only {left} is left to pay on that bill.", left=tx.money(max(0, left[id])))
            raise Invalid(
                "overpayment",
                too_much(tx, text),
                *([KEEP_SURPLUS] if new.supplier_id else []),
            )
        left[id] -= new.amount_minor


KIND = RecordKind(
    name="supplier_payment",
    noun=records.NOUN,
    table=supplier_payments,
    label=f"coalesce({name_in('suppliers', 'supplier_id')}, '')",
    view=SupplierPayment,
    load=records.load,
    title=lambda each: msg("Payment of {amount}", amount=each.amount),
    read_scope=COSTS_READ,
    write_scope=COSTS_WRITE,
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    facts="date supplier amount method account",
    exports=[exports.SUPPLIER_PAYMENTS],
    api_path="/supplier-payments",
    page_path="/suppliers/payments",
)
