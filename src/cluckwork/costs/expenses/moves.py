"""Undoing expenses, with the supplies, eggs and money that came with them."""

from collections.abc import Sequence
from uuid import UUID

from cluckwork.commerce.cashbook import movements
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import WithReason
from cluckwork.core.kinds import DELETED, RecordKind, name_in, voiding
from cluckwork.core.messages import msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import exports, payables
from cluckwork.costs.expenses import records
from cluckwork.costs.expenses.records import Expense
from cluckwork.db.connection import Row
from cluckwork.db.schema.costs import expenses
from cluckwork.production.stock import purchases
from cluckwork.production.supplies import store

_NAMING = """
    SELECT id FROM supplier_payments
    WHERE farm_id = :farm AND expense_id = ANY(:ids) AND status = 'recorded' LIMIT 1
"""
_OF_EXPENSES = "WHERE farm_id = :farm AND expense_id = ANY(:ids)"


@writes("expense.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> Expense:
    """What was paid on a bill stays with its supplier, and settles their other bills."""
    async with payables.changing(tx, [((await records.find(tx, id))["supplier_id"], id)]):
        row = await records.find(tx, id)
        KIND.check_move(tx, row["status"], "voided")
        await _undo(tx, [row])
        if not row["supplier_id"]:
            await _refuse_if_paid(tx, [id])
        voided = {"status": "voided", "open_minor": 0, "void_reason": data.reason}
        await tx.update(expenses, id, voided)
    after = await records.load(tx, id)
    tx.audit("expense", id, "voided", records.show(tx, row), after)
    return after


async def erase(tx: Tx, ids: Sequence[UUID]) -> None:
    """Delete expenses for good, to undo an import."""
    creditors = [(row["supplier_id"], row["id"]) for row in await records.find_all(tx, ids)]
    async with payables.changing(tx, creditors):
        rows = await records.find_all(tx, ids)
        await _refuse_if_paid(tx, list(ids))
        await _undo(tx, [row for row in rows if row["status"] == "recorded"])
        await tx.execute(f"DELETE FROM supplier_payments {_OF_EXPENSES}", ids=list(ids))
        await tx.execute(
            "DELETE FROM expenses WHERE farm_id = :farm AND id = ANY(:ids)", ids=list(ids)
        )
    for row in rows:
        tx.audit("expense", row["id"], DELETED, before=records.show(tx, row))


async def _undo(tx: Tx, rows: list[Row]) -> None:
    for row in rows:
        tx.post_on(row["expense_date"], msg("Record a credit for it dated today instead."))
    ids = [row["id"] for row in rows]
    lines = await tx.all(f"SELECT id FROM expense_lines {_OF_EXPENSES}", ids=ids)
    await store.remove(tx, [line["id"] for line in lines])
    for row in rows:
        if row["eggs"]:
            await purchases.undo_purchase(tx, row["id"])
    await tx.execute(f"DELETE FROM expense_parts {_OF_EXPENSES}", ids=ids)
    await movements.erase(tx, ids)


async def _refuse_if_paid(tx: Tx, ids: list[UUID]) -> None:
    if payment_id := await tx.value(_NAMING, ids=ids):
        raise Conflict(
            "has_payments",
            msg("A payment names this bill. Void that payment first."),
            supplier_payment_id=payment_id,
        )


KIND = RecordKind(
    name="expense",
    noun=records.NOUN,
    table=expenses,
    label=name_in("expense_categories", "category_id"),
    view=Expense,
    load=records.load,
    title=lambda each: msg("{category}, {amount}", category=each.category, amount=each.amount),
    read_scope=COSTS_READ,
    write_scope=COSTS_WRITE,
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    facts="date category supplier flock amount due_date",
    exports=[exports.EXPENSES, exports.EXPENSE_LINES, exports.SUPPLY_COSTS],
    api_path="/expenses",
    page_path="/expenses",
)
