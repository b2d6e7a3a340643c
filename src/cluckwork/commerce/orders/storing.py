"""Writing orders and their lines, one or thousands at a time."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.orders.pricing import Line, total_of
from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.commerce import order_lines

_INSERT = """
    INSERT INTO orders (farm_id, id, reference, external_reference, customer_id, status, order_date,
                        due_date, backdated, due_date_chosen, eggs, total_minor, open_minor,
                        discount_reason, discount_note, note)
    VALUES (:farm, :id, :reference, :external_reference, :customer_id, :status, :order_date,
            :due_date, :backdated, :due_date_chosen, :eggs, :total_minor, :open_minor,
            :discount_reason, :discount_note, :note)
    ON CONFLICT (farm_id, reference) DO NOTHING RETURNING id
"""


def new_reference() -> str:
    return f"SO-{secrets.token_hex(4).upper()}"


@dataclass(slots=True)
class Unsaved:
    """An order about to be stored. With no `due_date` it follows the customer's terms."""

    account: ledger.Account
    order_date: date
    due_date: date | None
    lines: Sequence[Line]
    confirmed: bool
    discount_reason: str | None = None
    discount_note: str | None = None
    note: str | None = None
    external_reference: str | None = None
    prepaid_minor: int = 0  # Saves a batch of paid orders from being written twice.
    id: UUID = field(default_factory=clock.new_id)


def due_date(tx: Tx, account: ledger.Account, order_date: date, chosen: date | None) -> date:
    if chosen and chosen < order_date:
        raise Invalid("due_before_order", f"due_date is before the order's date, {order_date}.")
    terms = account.payment_terms_days
    return chosen or order_date + timedelta(tx.farm.payment_terms_days if terms is None else terms)


def totals(lines: Sequence[Line]) -> dict[str, int]:
    return {"total_minor": total_of(lines), "eggs": sum(line.eggs for line in lines)}


async def insert(tx: Tx, orders: Sequence[Unsaved]) -> None:
    """Store orders with their lines. Confirmed ones are charged to their locked accounts."""
    tx.stores_money()
    waiting = {order.id: _row(tx, order) for order in orders}
    while waiting:  # References are random, so a large book does meet one that is taken.
        rows = [row | {"reference": new_reference()} for row in waiting.values()]
        for stored in await tx.all_of_many(_INSERT, rows):
            del waiting[stored["id"]]
    lines = [
        row
        for order in orders
        for row in _line_rows(order.id, order.lines, order.order_date if order.confirmed else None)
    ]
    await tx.insert(order_lines, lines)
    charges = [(order.account, total_of(order.lines)) for order in orders if order.confirmed]
    await ledger.post(tx, "confirmed_minor", charges)


async def replace_lines(tx: Tx, order_id: UUID, lines: Sequence[Line]) -> None:
    await tx.execute(
        "DELETE FROM order_lines WHERE farm_id = :farm AND order_id = :id", id=order_id
    )
    await tx.insert(order_lines, _line_rows(order_id, lines, None))


async def mark_sold(tx: Tx, order_id: UUID, sold_on: date | None) -> None:
    await tx.execute(
        "UPDATE order_lines SET sold_on = :sold_on WHERE farm_id = :farm AND order_id = :id",
        id=order_id,
        sold_on=sold_on,
    )


def _row(tx: Tx, order: Unsaved) -> dict[str, object]:
    if order.confirmed:
        tx.not_in_future(order.order_date, "order_date")
    sums = totals(order.lines)
    return {
        "id": order.id,
        "external_reference": order.external_reference,
        "customer_id": order.account.customer_id,
        "status": "confirmed" if order.confirmed else "draft",
        "order_date": order.order_date,
        "due_date": due_date(tx, order.account, order.order_date, order.due_date),
        "backdated": order.order_date < tx.today,
        "due_date_chosen": order.due_date is not None,
        "open_minor": sums["total_minor"] - order.prepaid_minor if order.confirmed else 0,
        "discount_reason": order.discount_reason,
        "discount_note": order.discount_note,
        "note": order.note,
        **sums,
    }


def _line_rows(
    order_id: UUID, lines: Sequence[Line], sold_on: date | None
) -> list[dict[str, object]]:
    return [
        {"order_id": order_id, "position": position, "sold_on": sold_on}
        | {name: getattr(line, name) for name in Line.__dataclass_fields__}
        for position, line in enumerate(lines)
    ]
