"""Taking money out of the books, as if it had never been recorded."""

from collections.abc import Mapping, Sequence
from datetime import date
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.allocations import settling, undoing
from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.payments import records, totals
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.core.errors import Conflict
from cluckwork.core.kinds import DELETED
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_STANDING_REFUND = """
    SELECT a.debt_id FROM allocations a
    JOIN payments r ON r.farm_id = a.farm_id AND r.id = a.debt_id AND r.kind = 'refund'
    WHERE a.farm_id = :farm AND a.payment_id = :id AND NOT a.voided
    GROUP BY a.debt_id HAVING sum(a.amount_minor) > 0
"""
_VOID = """
    UPDATE payments SET status = 'voided', unapplied_minor = 0, open_minor = 0, returned_on = NULL,
                        void_reason = :reason
    WHERE farm_id = :farm AND id = :id
"""
_DELETE = """
    WITH voided AS (DELETE FROM allocations WHERE farm_id = :farm AND payment_id = :id)
    DELETE FROM payments WHERE farm_id = :farm AND id = :id
"""
_DATED_REMEDIES = {
    "payment": msg(
        "If the money went back, mark the payment returned on a later day. "
        "Otherwise ask an owner to reopen the books."
    ),
    "refund": msg(
        "If the money came back, record that as a payment on a later day. "
        "Otherwise ask an owner to reopen the books."
    ),
}


async def void(
    tx: Tx, accounts: Mapping[UUID, ledger.Account], rows: Sequence[Row], reason: str
) -> dict[UUID, date]:
    """They stay listed. Returns the day from which each customer must then be settled."""
    await refuse_if_refunded(tx, rows)
    days = await take_out(tx, accounts, rows)
    await tx.execute_many(_VOID, [{"id": row["id"], "reason": reason} for row in rows])
    for row in rows:
        voided = dict(row) | {"status": "voided", "returned_on": None, "void_reason": reason}
        tx.audit("payment", row["id"], "voided", records.show(tx, row), records.show(tx, voided))
    return days


async def erase(tx: Tx, payment_ids: Sequence[UUID]) -> None:
    """Delete them for good, which is how an import is undone."""
    rows = await records.find_many(tx, list(payment_ids))
    accounts = await ledger.lock_all(tx, {row["customer_id"] for row in rows})
    rows = await records.find_many(tx, list(payment_ids))
    if any(row["customer_id"] not in accounts for row in rows):
        raise moved_meanwhile()
    live = [row for row in rows if row["status"] != "voided"]
    await refuse_if_refunded(tx, live)
    days = await take_out(tx, accounts, live)
    await delete(tx, rows)
    await settling.settle(tx, days)


async def delete(tx: Tx, rows: Sequence[Row]) -> None:
    await tx.execute_many(_DELETE, [{"id": row["id"]} for row in rows])
    for row in rows:
        tx.audit("payment", row["id"], DELETED, before=records.show(tx, row))


async def take_out(
    tx: Tx, accounts: Mapping[UUID, ledger.Account], rows: Sequence[Row]
) -> dict[UUID, date]:
    """Undo all that the rows did to allocations, balances and money accounts."""
    for row in rows:
        remedy = _DATED_REMEDIES.get(row["kind"], msg("Ask an owner to reopen the books."))
        tx.post_on(row["payment_date"], remedy)
    await undoing.free_debts(tx, [row["id"] for row in rows if row["kind"] == "refund"])
    await undoing.free_money(tx, [row["id"] for row in rows], keep_as_voided=True)
    await totals.count(tx, [Unsaved.of(accounts[row["customer_id"]], row) for row in rows], -1)
    if moved := [row["id"] for row in rows if row["method"]]:
        await movements.erase(tx, moved)
    return settling.first_days((row["customer_id"], row["payment_date"]) for row in rows)


async def refuse_if_refunded(tx: Tx, rows: Sequence[Row]) -> None:
    going = {row["id"] for row in rows}
    refunds = await tx.all_of_many(_STANDING_REFUND, [{"id": id} for id in going]) if rows else []
    for (refund_id,) in refunds:
        if refund_id not in going:
            raise Conflict(
                "refunded",
                msg(
                    "Some of that money was refunded. Void the refund first, and record it again "
                    "afterwards if it really was paid out."
                ),
                refund_id=refund_id,
            )


def moved_meanwhile() -> Conflict:
    return Conflict("stale_version", msg("The money just moved to another customer. Try again."))
