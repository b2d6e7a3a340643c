"""An order's credit notes follow its corrected prices and tax.

Goods are credited at what was charged for them. Left at the old price, those that came back would
make the customer pay too much or too little for the rest.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NoReturn
from uuid import UUID

from cluckwork.commerce import amounts, ledger
from cluckwork.commerce.allocations import undoing
from cluckwork.commerce.payments import credit_taxes, records, totals, voiding
from cluckwork.commerce.payments.entries import Goods, Unsaved
from cluckwork.commerce.payments.returned_goods import Return
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.payments import payments

_NOTES = f"""
    {records.PAYMENTS} AND p.kind = 'credit_note' AND p.status <> 'voided' AND p.id = ANY(ARRAY(
        SELECT id FROM payments WHERE farm_id = :farm AND order_id = :id
        UNION SELECT payment_id FROM credit_lines WHERE farm_id = :farm AND order_id = :id))
    ORDER BY p.payment_date, p.id
"""
_CAME_BACK = """
    SELECT c.payment_id, c.position AS credit_position, c.quantity AS came_back,
           c.charged_minor AS was_charged, c.amount_minor AS was_credited,
           l.*, coalesce(l.eggs, l.quantity) AS bought, o.tax_included,
           0 AS returned, 0 AS returned_minor
    FROM credit_lines c
    JOIN payments p ON p.farm_id = c.farm_id AND p.id = c.payment_id AND p.status <> 'voided'
    JOIN orders o ON o.farm_id = c.farm_id AND o.id = c.order_id
    JOIN order_lines l
        ON l.farm_id = c.farm_id AND l.order_id = c.order_id AND l.position = c.order_position
    WHERE c.farm_id = :farm AND c.order_id = :id ORDER BY p.payment_date, p.id, c.position
"""
_REVALUE = """
    UPDATE credit_lines SET charged_minor = :charged, amount_minor = :amount
    WHERE farm_id = :farm AND payment_id = :note AND position = :position
"""
_FORGET_TAXES = """
    DELETE FROM credit_taxes WHERE farm_id = :farm AND payment_id = :note AND order_id = :id
    RETURNING tax_minor
"""


def refuse_overcredit(*_: object) -> NoReturn:
    raise Conflict(
        "credit_exceeds_order",
        msg(
            "The order's credit notes and write-offs would take back more than it charges. "
            "Void them first, and record again what still applies."
        ),
    )


async def revalue(tx: Tx, account: ledger.Account, order: Row) -> None:
    """A note for an amount keeps it, and only its tax changes. The caller must then settle."""
    if not (rows := await tx.all(_NOTES, id=order["id"])):
        return
    goods, was_credited = await _revalue_goods(tx, account, order)
    parts, other_tax = [], {}
    for row in rows:
        # A note may also be for goods from other orders, and that part of it stays.
        id, part = row["id"], replace(Unsaved.of(account, row), goods=goods[row["id"]], tax_minor=0)
        forgotten = await tx.all(_FORGET_TAXES, note=id, id=order["id"])
        other_tax[id] = row["tax_minor"] - sum(each["tax_minor"] for each in forgotten)
        parts.append(part)
    await credit_taxes.store(tx, await credit_taxes.work_out(tx, parts, refuse_overcredit))
    for row, part in zip(rows, parts, strict=True):
        change = sum(each.amount_minor for each in part.goods) - was_credited[part.id]
        tax_minor = other_tax[part.id] + part.tax_minor
        if change or tax_minor != row["tax_minor"]:
            await _store(tx, account, row, row["amount_minor"] + change, tax_minor)


async def _revalue_goods(
    tx: Tx, account: ledger.Account, order: Row
) -> tuple[dict[UUID, list[Goods]], dict[UUID, int]]:
    """By note: its goods at the corrected prices, and what they had been credited."""
    again = Return(tx, account, order["id"], order["order_date"], restock=False, goods=[])
    by_note: dict[UUID, list[Goods]] = defaultdict(list)
    was_credited: dict[UUID, int] = defaultdict(int)
    for row in await tx.all(_CAME_BACK, id=order["id"]):
        again.take(row, row["came_back"], price=None)
        goods, note, agreed = again.goods[-1], row["payment_id"], row["was_credited"]
        if agreed != row["was_charged"]:  # Credited at a price of its own.
            tax_minor = amounts.tax_on(agreed, goods.rate.percent, True) if goods.rate else 0
            goods = replace(goods, amount_minor=agreed, tax_minor=tax_minor)
        by_note[note].append(goods)
        was_credited[note] += agreed
        await tx.execute(
            _REVALUE,
            note=note,
            position=row["credit_position"],
            charged=goods.charged_minor,
            amount=goods.amount_minor,
        )
    return by_note, was_credited


async def _store(
    tx: Tx, account: ledger.Account, row: Row, amount_minor: int, tax_minor: int
) -> None:
    if not amount_minor:
        refuse_overcredit()
    values = {"amount_minor": amount_minor, "tax_minor": tax_minor}
    if amount_minor < row["amount_minor"]:
        await voiding.refuse_if_refunded(tx, [row])
    before = Unsaved.of(account, row)
    await undoing.free_money(tx, [before.id])
    await totals.count(tx, [before], -1)
    await totals.count(tx, [replace(before, amount_minor=amount_minor)])
    await tx.update(payments, before.id, values | {"unapplied_minor": amount_minor})
    after = records.show(tx, dict(row) | values)
    tx.audit("payment", before.id, "updated", records.show(tx, row), after)
