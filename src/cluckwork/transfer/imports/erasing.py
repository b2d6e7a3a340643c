"""Taking an import's orders and money out of the books again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from cluckwork.commerce.allocations import settling
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import finding
from cluckwork.commerce.orders import posting as orders
from cluckwork.commerce.payments import order_changes, posting, voiding
from cluckwork.commerce.payments.records import Method
from cluckwork.commerce.products import products
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports import accounts, named
from cluckwork.transfer.imports.job import BATCH
from cluckwork.transfer.imports.journal import Done

_STILL_ASSUMED = """
    SELECT order_id, id, amount_minor FROM payments
    WHERE farm_id = :farm AND order_id = ANY(:ids) AND assumed AND status = 'recorded'
"""
_PAID_SINCE = """
    SELECT p.payment_date, p.amount_minor,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = p.customer_id)
    FROM allocations a JOIN payments p ON p.farm_id = a.farm_id AND p.id = a.payment_id
    WHERE a.farm_id = :farm AND a.debt_id = ANY(:ids) AND NOT a.voided
      AND p.created_at > (SELECT created_at FROM imports WHERE farm_id = :farm AND id = :import_id)
    LIMIT 1
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Replaced:
    """Money or a balance that an import took the place of, as its journal keeps it."""

    customer_id: UUID
    day: date
    amount_minor: int
    due_date: date | None = None
    order_id: UUID | None = None
    method: Method | None = None


_REPLACED = TypeAdapter(Replaced)


async def undo_sales(tx: Tx, done: Done) -> None:
    """Serves every kind of import that posts orders or money."""
    await voiding.erase(tx, await done.ids("payment") + await done.ids("payment", "came_along"))
    order_ids = await done.ids("sales_order")
    if later := await tx.first(_PAID_SINCE, ids=order_ids, import_id=done.import_id):
        day, amount_minor, name = later
        text = msg(
            "{name} has paid or been credited {amount} on {day} against that import's invoices. "
            "Void that first, or undo the import that brought it.",
            name=name,
            amount=tx.money(amount_minor),
            day=day,
        )
        raise Conflict("in_use", text)
    await erase_orders(tx, order_ids)
    numbered: dict[UUID, Any] = dict.fromkeys(await done.ids("sales_order", "updated"))
    await orders.set_external_references(tx, numbered)
    await _put_back(tx, done)
    await named.remove_unused(done, customers, products)


async def erase_orders(tx: Tx, ids: Sequence[UUID]) -> None:
    owners = set()
    for start in range(0, len(ids), BATCH):
        found = await finding.find_many(tx, [(id, None) for id in ids[start : start + BATCH]])
        owners |= {row["customer_id"] for row in found if row}
    locked, days = await accounts.lock(tx, owners), list[tuple[UUID, date]]()
    for start in range(0, len(ids), BATCH):
        found = await finding.find_many(tx, [(id, None) for id in ids[start : start + BATCH]])
        rows = [row for row in found if row]
        days += (await order_changes.forget(tx, [row["id"] for row in rows])).items()
        await orders.erase(tx, locked, rows)
        await tx.flush_audit()
    await settling.settle(tx, settling.first_days(days))


async def _put_back(tx: Tx, done: Done) -> None:
    balances = [
        (id, _REPLACED.validate_python(d))
        for id, d in await done.entries("sales_order", "replaced")
    ]
    assumed = [
        (id, _REPLACED.validate_python(d)) for id, d in await done.entries("payment", "replaced")
    ]
    locked = await accounts.lock(tx, (each.customer_id for _, each in balances + assumed))
    debts = [
        orders.Unsaved(
            id=id,
            account=locked[each.customer_id],
            order_date=each.day,
            due_date=each.due_date,
            status="confirmed",
            history=True,
            opening_minor=each.amount_minor,
        )
        for id, each in balances
    ]
    # What is left of one that was only shrunk becomes whole again, under its own id.
    order_ids = [each.order_id for _, each in assumed]
    rests = {row[0]: (row[1], row[2]) for row in await tx.all(_STILL_ASSUMED, ids=order_ids)}
    await voiding.erase(tx, [id for id, _ in rests.values()])
    whole = [(each, rests.pop(each.order_id, (id, 0))) for id, each in assumed]
    payments = [
        posting.Unsaved(
            id=id,
            account=locked[each.customer_id],
            kind="payment",
            payment_date=each.day,
            amount_minor=each.amount_minor + rest_minor,
            method=each.method,
            order_id=each.order_id,
            assumed=True,
            keep_surplus=True,
        )
        for each, (id, rest_minor) in whole
    ]
    await orders.post(tx, debts)
    await posting.post(tx, payments)
    await settling.settle(tx, settling.first_days((e.customer_id, e.day) for _, e in balances))
