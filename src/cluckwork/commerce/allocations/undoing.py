"""Taking away the allocations of records that are about to be voided or changed."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from cluckwork.core.transaction import Tx

_REOPEN = """
    WITH refund AS (
        UPDATE payments SET open_minor = open_minor + :amount
        WHERE farm_id = :farm AND id = :id AND kind = 'refund')
    UPDATE orders SET open_minor = open_minor + :amount WHERE farm_id = :farm AND id = :id
"""
_FREE = """
    UPDATE payments SET unapplied_minor = unapplied_minor + :amount
    WHERE farm_id = :farm AND id = :id
"""
_OF_MONEY = "WHERE farm_id = :farm AND payment_id = :id AND NOT voided"
_OF_DEBT = "WHERE farm_id = :farm AND debt_id = :id AND NOT voided"


async def free_money(tx: Tx, payment_ids: Sequence[UUID], *, keep_as_voided: bool = False) -> None:
    """Take the money off its debts, which reopen. The caller must then settle."""
    undo = "UPDATE allocations SET voided = true" if keep_as_voided else "DELETE FROM allocations"
    await _add_back(tx, f"{undo} {_OF_MONEY} RETURNING debt_id, amount_minor", payment_ids, _REOPEN)


async def free_debts(tx: Tx, debt_ids: Sequence[UUID]) -> None:
    """Give the money on these orders or refunds back as credit. The caller must then settle."""
    undo = f"DELETE FROM allocations {_OF_DEBT} RETURNING payment_id, amount_minor"
    await _add_back(tx, undo, debt_ids, _FREE)


async def _add_back(tx: Tx, undo: str, ids: Sequence[UUID], update: str) -> None:
    sums = Counter[UUID]()
    for id, amount_minor in await tx.all_of_many(undo, [{"id": id} for id in ids]) if ids else ():
        sums[id] += amount_minor
    await tx.execute_many(update, [{"id": id, "amount": n} for id, n in sums.items() if n])
