"""The one way that orders are written, one or thousands at a time.

Tools, routes, pages, imports and standing orders all end here, for a new order and for any change
to a stored one. Posting allocates no money: the caller then posts payments, and settles.
"""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from cluckwork.commerce import ledger, numbering
from cluckwork.commerce.deliveries import crates
from cluckwork.commerce.orders import finding, records, views
from cluckwork.commerce.orders.lines import birds_by_flock, eggs_by_grade
from cluckwork.commerce.orders.unsaved import Unsaved, reopen
from cluckwork.core.errors import Invalid
from cluckwork.core.kinds import DELETED
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import within_range
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema import commerce as tables
from cluckwork.production.stock import drawing

__all__ = ["Unsaved", "reopen"]

KIND = "sales_order"

_NUMBER = """
    UPDATE orders SET external_reference = :number, version = version + 1
    WHERE farm_id = :farm AND id = :id
"""


def new_reference() -> str:
    return f"SO-{secrets.token_hex(4).upper()}"


def check(tx: Tx, order: Unsaved) -> None:
    """What can be refused without reading anything, so that an import can blame the row."""
    if order.due_date and order.due_date < order.order_date:
        raise Invalid(
            "due_before_order",
            msg(
                "{field} is before the order's date, {day}.",
                field=FieldName("due_date"),
                day=order.order_date,
            ),
        )
    within_range(order.total_minor, "total")
    if order.was_confirmed:
        remedy = msg("Record a credit note or another sale with a later date instead.")
        tx.post_on(order.order_date, remedy)
    elif order.status == "confirmed":
        tx.post_on(tx.not_in_future(order.order_date, "order_date"))


async def post(tx: Tx, orders: Sequence[Unsaved]) -> list[records.Order]:
    """Store, charge and audit orders. A new sale also gets its invoice number and its eggs."""
    if not orders:
        return []
    tx.stores_money()
    for order in orders:
        check(tx, order)
    rows = {order.id: order.row(tx) | _identity(order) for order in orders}
    lines = {order.id: order.line_rows() for order in orders}
    sales = [order for order in orders if order.is_new_sale]
    for order, number in zip(sales, await numbering.take(tx, "invoice", len(sales)), strict=True):
        rows[order.id]["invoice_number"] = number

    new = [order.id for order in orders if not order.stored]
    has_rates = await _insert(tx, [rows[id] for id in new])
    async with tx.writing_together():
        await tx.insert(tables.order_lines, [line for id in new for line in lines[id]])
        for order in orders:
            if order.stored:
                await _rewrite(tx, rows[order.id], lines[order.id])
        await _charge(tx, orders, rows)
    await _move_crates(tx, orders)
    for order in sales:
        await drawing.draw(
            tx,
            order.id,
            order.order_date,
            eggs_by_grade(order.lines),
            allow_expired=order.allow_expired,
            birds_by_flock=birds_by_flock(order.lines),
        )
    return [_audited(tx, order, rows[order.id], lines[order.id], has_rates) for order in orders]


async def erase(tx: Tx, accounts: Mapping[UUID, ledger.Account], orders: Sequence[Row]) -> None:
    """Delete drafts, or imported orders that no money is allocated to. An invoice never goes."""
    assert not any(order["invoice_number"] for order in orders)
    confirmed = [order for order in orders if order["status"] == "confirmed"]
    for order in confirmed:
        tx.post_on(order["order_date"])
    for shown in await records.show_all(tx, orders):
        tx.audit(KIND, shown.id, DELETED, before=shown)
    ids = [order["id"] for order in orders]
    await tx.execute("DELETE FROM orders WHERE farm_id = :farm AND id = ANY(:ids)", ids=ids)
    await _post_charges(tx, [(accounts[row["customer_id"]], row) for row in confirmed], sign=-1)


async def set_external_references(tx: Tx, numbers: Mapping[UUID, str]) -> None:
    """Give imported orders the numbers that their file has gained."""
    for row in await finding.find_many(tx, [(id, None) for id in numbers]):
        if row:
            before, after = row["external_reference"], numbers[row["id"]]
            changed = ({"external_reference": each} for each in (before, after))
            tx.audit(KIND, row["id"], "updated", *changed)
    await tx.execute_many(_NUMBER, [{"id": id, "number": number} for id, number in numbers.items()])


def _identity(order: Unsaved) -> dict[str, Any]:
    if not order.stored:
        return {"reference": new_reference(), "invoice_number": None, "version": 1}
    row = order.stored.row
    kept = {name: row[name] for name in ("reference", "invoice_number")}
    return kept | {"version": row["version"] + 1}


async def _insert(tx: Tx, rows: list[dict[str, Any]]) -> bool:
    """Also says whether the farm has tax rates, which saves showing the orders a query."""
    has_rates = False
    while rows:
        stored = await tx.all_of_many(
            f"""INSERT INTO orders (farm_id, {", ".join(rows[0])})
                VALUES (:farm, :{", :".join(rows[0])})
                ON CONFLICT (farm_id, reference) DO NOTHING
                RETURNING id, {finding.FARM_HAS_RATES}""",
            rows,
        )
        has_rates = has_rates or any(row[1] for row in stored)
        done = {row["id"] for row in stored}
        rows = [row for row in rows if row["id"] not in done]
        for row in rows:  # References are random, so a large book does meet one that is taken.
            row["reference"] = new_reference()
    return has_rates


async def _rewrite(tx: Tx, row: dict[str, Any], lines: list[dict[str, Any]]) -> None:
    values = {name: value for name, value in row.items() if name not in ("id", "version")}
    await tx.update(tables.orders, row["id"], values)
    await tx.execute(
        "DELETE FROM order_lines WHERE farm_id = :farm AND order_id = :id", id=row["id"]
    )
    await tx.insert(tables.order_lines, lines)


async def _charge(tx: Tx, orders: Sequence[Unsaved], rows: Mapping[UUID, views.Fields]) -> None:
    before = [(o.stored.account, o.stored.row) for o in orders if o.stored and o.was_confirmed]
    after = [(o.account, rows[o.id]) for o in orders if o.status == "confirmed"]
    await _post_charges(tx, before, sign=-1)
    await _post_charges(tx, after)


async def _move_crates(tx: Tx, orders: Sequence[Unsaved]) -> None:
    """A delivery's crates go with its order, when that is voided or given to another customer."""
    for order in orders:
        if order.stored and order.was_confirmed:
            await crates.count(tx, order.id, order.stored.account.customer_id, sign=-1)
            if order.status == "confirmed":
                await crates.count(tx, order.id, order.account.customer_id)


async def _post_charges(
    tx: Tx, charges: Sequence[tuple[ledger.Account, views.Fields]], sign: int = 1
) -> None:
    sold = [(account, row["total_minor"]) for account, row in charges if not row["opening"]]
    brought = [(account, row["total_minor"]) for account, row in charges if row["opening"]]
    await ledger.post(tx, "confirmed_minor", sold, sign)
    await ledger.post(tx, "opening_minor", brought, sign)


def _audited(
    tx: Tx, order: Unsaved, row: dict[str, Any], lines: list[dict[str, Any]], has_rates: bool
) -> records.Order:
    stored = order.stored
    has_rates = stored.row["farm_has_rates"] if stored else has_rates
    if order.history:  # Its file has the lines, and auditing them adds a third to a long import.
        lines = []
    shown = views.view(
        tx, row | {"customer": order.account.name, "farm_has_rates": has_rates}, lines
    )
    if not stored:
        action = "created"
    elif stored.row["status"] != order.status:
        action = order.status
    else:
        action = "corrected" if order.was_confirmed else "updated"
    tx.audit(KIND, order.id, action, stored and stored.view, shown)
    return shown
