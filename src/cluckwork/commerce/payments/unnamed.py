"""Credit notes and write-offs that name no order, and the order that they turn out to be for."""

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import records
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_UNNAMED = f"{records.PAYMENTS} AND p.order_id IS NULL AND p.status <> 'voided'"
_SETTLING = f"""
    SELECT p.*, here.minor AS here_minor FROM ({_UNNAMED} AND p.kind = :kind) p JOIN (
        SELECT payment_id AS id, sum(amount_minor) AS minor FROM allocations
        WHERE farm_id = :farm AND debt_id = :id AND NOT voided
        GROUP BY payment_id HAVING sum(amount_minor) > 0) here USING (id)
"""
_WITH_NO_OTHER_ORDER = f"""
    {_UNNAMED} AND p.kind = 'credit_note' AND p.customer_id = :customer AND p.payment_date >= :day
    AND p.created_at >= :entered
    AND NOT EXISTS (SELECT FROM credit_lines WHERE farm_id = :farm AND payment_id = p.id)
    AND NOT EXISTS (
        SELECT FROM orders WHERE farm_id = :farm AND customer_id = :customer AND id <> :id
          AND status = 'confirmed' AND order_date <= p.payment_date)
"""


async def belonging_to(tx: Tx, order: Row) -> list[Row]:
    """The notes that can be for no other order, and the write-offs that settle this one.

    Left behind when the order goes, they would be credit that nobody paid for.
    """
    write_offs = await tx.all(_SETTLING, id=order["id"], kind="write_off")
    for each in write_offs:
        if each["here_minor"] + each["unapplied_minor"] < each["amount_minor"]:
            raise Conflict(
                "has_write_off",
                msg(
                    "The write-off of {day} is for this order and for others. Void it first, and "
                    "record it again for what is then owed.",
                    day=each["payment_date"],
                ),
                payment_id=each["id"],
            )
    # A note typed before the order was cannot have been meant for it.
    whose = {"customer": order["customer_id"], "day": order["order_date"]}
    notes = await tx.all(_WITH_NO_OTHER_ORDER, id=order["id"], entered=order["created_at"], **whose)
    return write_offs + notes


async def notes_settling(tx: Tx, order: Row) -> list[Row]:
    notes = await tx.all(_SETTLING, id=order["id"], kind="credit_note")
    return [each for each in notes if each["payment_date"] >= order["order_date"]]


def hold_if_credit(tx: Tx, account: ledger.Account, notes: list[Row]) -> None:
    """With several orders, only the user knows which of them a note was for."""
    if notes and account.outstanding_minor < 0:
        tx.hold(
            msg(
                "The credit note of {day} names no order, and would be left as credit. If it was "
                "for this order, void it first.",
                day=notes[0]["payment_date"],
            )
        )
