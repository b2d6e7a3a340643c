"""The only code that changes what is left of a bill, or what a supplier is owed.

A supplier's row is the lock on their bills and payments. A bill with no supplier is its own.
"""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.costs.settling import Bill, Paid, open_amounts

Creditor = tuple[UUID | None, UUID | None]  # A supplier's id, and the bill's for want of one.

_LOCK = "SELECT FROM {} WHERE farm_id = :farm AND id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE"
_BILLED = """
    SELECT id, expense_date, due_date, amount_minor, open_minor FROM expenses
    WHERE farm_id = :farm AND {} = :id AND status = 'recorded' AND paid_by IS NULL
"""
_PAID = """
    SELECT payment_date AS day, amount_minor, expense_id AS bill_id FROM supplier_payments
    WHERE farm_id = :farm AND {} = :id AND status = 'recorded'
"""
_SET_OPEN = "UPDATE expenses SET open_minor = :open WHERE farm_id = :farm AND id = :id"
_SET_OWED = "UPDATE suppliers SET owed_minor = :owed WHERE farm_id = :farm AND id = :id"


async def lock(tx: Tx, creditors: Iterable[Creditor]) -> tuple[set[UUID], set[UUID]]:
    """Returns the ids of the suppliers, and of the bills that have none."""
    pairs = list(creditors)
    suppliers = {supplier for supplier, _ in pairs if supplier}
    bills = {bill for supplier, bill in pairs if bill and not supplier}
    for table, ids in (("suppliers", suppliers), ("expenses", bills)):
        if ids:
            await tx.execute(_LOCK.format(table), ids=list(ids))
    return suppliers, bills


@asynccontextmanager
async def changing(tx: Tx, creditors: Iterable[Creditor]) -> AsyncIterator[None]:
    """Add or void their bills and payments inside the block. All are settled afresh after it."""
    suppliers, bills = await lock(tx, creditors)
    yield
    for supplier_id, bill_id in [*((id, None) for id in suppliers), *((None, id) for id in bills)]:
        owed, changed = await recompute(tx, supplier_id, bill_id)
        await tx.execute_many(_SET_OPEN, [{"id": id, "open": left} for id, left in changed.items()])
        if supplier_id:
            await tx.execute(_SET_OWED, id=supplier_id, owed=owed)


async def recompute(
    tx: Tx, supplier_id: UUID | None, bill_id: UUID | None
) -> tuple[int, dict[UUID, int]]:
    """What is owed, and what is left of each bill where that differs from what is stored."""
    bills_by, payments_by = ("supplier_id", "supplier_id") if supplier_id else ("id", "expense_id")
    key = supplier_id or bill_id
    paid = [Paid(**row) for row in await tx.all(_PAID.format(payments_by), id=key)]
    stored = {}
    bills = []
    for id, day, due_date, amount, open_minor in await tx.all(_BILLED.format(bills_by), id=key):
        if amount < 0:
            paid.append(Paid(day=day, amount_minor=-amount))
        else:
            bills.append(Bill(id=id, day=day, due_date=due_date, amount_minor=amount))
            stored[id] = open_minor
    owed = sum(each.amount_minor for each in bills) - sum(each.amount_minor for each in paid)
    return owed, {id: left for id, left in open_amounts(bills, paid).items() if left != stored[id]}
