"""Replaced by `posting`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import posting
from cluckwork.commerce.orders.lines import Line
from cluckwork.core import clock
from cluckwork.core.transaction import Tx


@dataclass(slots=True)
class Unsaved:
    account: ledger.Account
    order_date: date
    due_date: date | None
    lines: Sequence[Line]
    confirmed: bool
    note: str | None = None
    external_reference: str | None = None
    prepaid_minor: int = 0
    id: UUID = field(default_factory=clock.new_id)


def due_date(tx: Tx, account: ledger.Account, order_date: date, chosen: date | None) -> date:
    order = posting.Unsaved(account=account, order_date=order_date, due_date=chosen, status="draft")
    posting.check(tx, order)
    return order.due(tx)


async def insert(tx: Tx, orders: Sequence[Unsaved]) -> None:
    names = ("account", "order_date", "due_date", "lines", "note", "external_reference", "id")
    fields = [{name: getattr(order, name) for name in names} for order in orders]
    await posting.post(tx, [posting.Unsaved(**f, status="confirmed", history=True) for f in fields])
    await tx.execute_many(
        "UPDATE orders SET open_minor = open_minor - :paid WHERE farm_id = :farm AND id = :id",
        [{"id": order.id, "paid": order.prepaid_minor} for order in orders if order.prepaid_minor],
    )
