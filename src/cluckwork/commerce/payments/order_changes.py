"""What happens to an order's money when the order is voided, corrected or erased."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from uuid import UUID

from cluckwork.commerce import ledger, walk_in
from cluckwork.commerce.allocations import settling, undoing
from cluckwork.commerce.payments import (
    credit_taxes,
    records,
    revaluing,
    totals,
    unnamed,
    voiding,
    written_off,
)
from cluckwork.commerce.payments.entries import Unsaved, raise_refusal
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.payments import payments

_PAID = """
    SELECT coalesce(sum(a.amount_minor), 0) FROM allocations a
    JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    WHERE a.farm_id = :farm AND a.debt_id = :id AND NOT a.voided
      AND p.kind IN ('payment', 'opening_credit')
"""
_NAMING = f"{records.PAYMENTS} AND p.order_id = :id AND p.status <> 'voided'"
# Credit notes that name no order, yet took goods or tax back from this one.
_DRAWING_ON = f"""
    SELECT p.*, ARRAY(SELECT DISTINCT order_id FROM credit_lines
                      WHERE farm_id = :farm AND payment_id = p.id) AS goods_from
    FROM ({records.PAYMENTS} AND p.order_id IS NULL AND p.status <> 'voided' AND p.id = ANY(ARRAY(
        SELECT payment_id FROM credit_taxes WHERE farm_id = :farm AND order_id = :id
        UNION SELECT payment_id FROM credit_lines WHERE farm_id = :farm AND order_id = :id))) p
"""
_REOPEN = """
    UPDATE orders SET open_minor = total_minor WHERE farm_id = :farm AND id = :id
    RETURNING total_minor, order_date
"""
_FORGET_TAXES = "DELETE FROM credit_taxes WHERE farm_id = :farm AND payment_id = :id"
_FORGET_ORDER = """
    WITH voided AS (DELETE FROM allocations WHERE farm_id = :farm AND debt_id = :id),
    taxes AS (DELETE FROM credit_taxes WHERE farm_id = :farm AND order_id = :id),
    lines AS (DELETE FROM credit_lines WHERE farm_id = :farm AND order_id = :id),
    named AS (UPDATE payments SET order_id = NULL WHERE farm_id = :farm AND order_id = :id)
    SELECT customer_id, order_date FROM orders WHERE farm_id = :farm AND id = :id
"""


async def paid_on(tx: Tx, order: Row) -> int:
    """The money on an order that was really paid, and that voiding it would leave as credit."""
    return int(await tx.value(_PAID, id=order["id"]))


async def release(tx: Tx, account: ledger.Account, order: Row, reason: str) -> None:
    """Call once the order is voided. Its credit notes and write-offs are voided with it, and so
    are the payments of a walk-in sale, since no account could keep them."""
    naming = await tx.all(_NAMING, id=order["id"]) + await unnamed.belonging_to(tx, order)
    for_its_goods, loose = await _notes_drawing_on(tx, order["id"])
    maybe_its_own = await unnamed.notes_settling(tx, order)
    keeps = account.customer_id != walk_in.ID
    going = [row for row in naming if not (keeps and row["kind"] == "payment")] + for_its_goods
    since = _first_day(tx, order, naming)
    await undoing.free_debts(tx, [order["id"]])
    await voiding.void(tx, {account.customer_id: account}, going, reason)
    await _spread_again(tx, account, _without(going, loose))
    if tx.may(SALES_ACCESS):
        unnamed.hold_if_credit(tx, account, _without(going, maybe_its_own))
    await settling.settle(tx, {account.customer_id: since})


async def reallocate(
    tx: Tx, order: Row, old: ledger.Account, new: ledger.Account, *, repriced: bool
) -> None:
    """Call once the order is corrected, with its row as it was. Money that names it follows it."""
    naming = await tx.all(_NAMING, id=order["id"])
    if moving := old.customer_id != new.customer_id:
        naming += await unnamed.belonging_to(tx, order)
    since = _first_day(tx, order, naming)
    given_up = await written_off.on_orders(tx, [order["id"]])
    await undoing.free_debts(tx, [order["id"]])
    for_its_goods, loose = await _notes_drawing_on(tx, order["id"], may_stay=not moving)
    if moving:
        await _move(tx, naming + for_its_goods, old, new)
    total_minor, day = await tx.one(_REOPEN, id=order["id"])
    await tx.execute_many(_FORGET_TAXES, [{"id": row["id"]} for row in loose])
    if repriced:
        await revaluing.revalue(tx, new, order)
    await _spread_again(tx, old, _without(naming, loose))
    await _spread_again(
        tx, new, [r for r in naming if r["kind"] == "credit_note" and not r["order_id"]]
    )
    settled_minor = order["total_minor"] - order["open_minor"]
    if (given_up and total_minor < settled_minor) or await credit_taxes.overcredited(
        tx, order["id"]
    ):
        revaluing.refuse_overcredit()
    await settling.settle(tx, dict.fromkeys((old.customer_id, new.customer_id), min(since, day)))


async def forget(tx: Tx, order_ids: Sequence[UUID]) -> dict[UUID, date]:
    """Call before deleting orders. Returns the day from which to settle each customer after."""
    if not (ids := [{"id": id} for id in order_ids]):
        return {}
    standing = await tx.all_of_many(_NAMING, ids) or await tx.all_of_many(_DRAWING_ON, ids)
    if standing:
        raise Conflict(
            "has_payments",
            msg(
                "{name} has a payment or credit note for one of these orders. Void it first.",
                name=standing[0]["customer"],
            ),
            payment_id=standing[0]["id"],
        )
    await undoing.free_debts(tx, order_ids)
    return settling.first_days((row[0], row[1]) for row in await tx.all_of_many(_FORGET_ORDER, ids))


def _without(these: Sequence[Row], rows: Sequence[Row]) -> list[Row]:
    ids = {row["id"] for row in these}
    return [row for row in rows if row["id"] not in ids]


def _first_day(tx: Tx, order: Row, naming: Sequence[Row]) -> date:
    """Money paid ahead of its order was kept for it, so its own day changes too."""
    day: date = min([order["order_date"], *[row["payment_date"] for row in naming]])
    tx.post_on(day, msg("Record a credit note on a later day instead."))
    return day


async def _notes_drawing_on(
    tx: Tx, order_id: UUID, may_stay: bool = False
) -> tuple[list[Row], list[Row]]:
    """Those for goods from this order alone, and those for an amount."""
    notes = await tx.all(_DRAWING_ON, id=order_id)
    for note in notes:
        if len(note["goods_from"]) > 1 and not may_stay:
            raise Conflict(
                "has_credit_notes",
                msg(
                    "{number} is for goods from this order and from others. Void it first, and "
                    "record it again for the others.",
                    number=note["number"],
                ),
                payment_id=note["id"],
            )
    return [n for n in notes if n["goods_from"]], [n for n in notes if not n["goods_from"]]


async def _spread_again(tx: Tx, account: ledger.Account, rows: Sequence[Row]) -> None:
    """Work out afresh the tax of credit notes that name nothing, over the orders now standing."""
    notes = [replace(Unsaved.of(account, row), tax_minor=0) for row in rows]
    await tx.execute_many(_FORGET_TAXES, [{"id": note.id} for note in notes])
    await credit_taxes.store(tx, await credit_taxes.work_out(tx, notes, raise_refusal))
    for note in notes:
        await tx.update(payments, note.id, {"tax_minor": note.tax_minor})


async def _move(tx: Tx, rows: Sequence[Row], old: ledger.Account, new: ledger.Account) -> None:
    await voiding.refuse_if_refunded(tx, rows)
    await undoing.free_money(tx, [row["id"] for row in rows])
    entries = [Unsaved.of(old, row) for row in rows]
    await totals.count(tx, entries, -1)
    await totals.count(tx, [replace(each, account=new) for each in entries])
    for row in rows:
        values = {"customer_id": new.customer_id, "unapplied_minor": row["amount_minor"]}
        await tx.update(payments, row["id"], values)
        after = records.show(tx, dict(row) | values | {"customer": new.name})
        tx.audit("payment", row["id"], "updated", records.show(tx, row), after)
