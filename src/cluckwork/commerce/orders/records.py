"""Reading orders: one, or a page of them, newest first."""

from collections.abc import Sequence
from datetime import date
from typing import Any
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.orders import finding
from cluckwork.commerce.orders.finding import find, find_many, lock
from cluckwork.commerce.orders.views import DiscountReason, Order, OrderLine, Status, view
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Dates, Ref
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.text import containing
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

__all__ = ["DiscountReason", "Order", "OrderLine", "find", "find_many", "lock"]

_LINES = """
    SELECT * FROM order_lines
    WHERE farm_id = :farm AND order_id = ANY(:ids) ORDER BY order_id, position
"""
_HOLDS_FRAGMENT = """(
    o.invoice_number ILIKE :fragment OR o.reference ILIKE :fragment
    OR o.external_reference ILIKE :fragment)
"""
_LISTING = Listing(
    "sales_order",
    finding.ORDERS,
    {"o.order_date": date, "o.id": UUID},
    {
        "orders": "o.id = ANY(:orders)",
        "fragment": _HOLDS_FRAGMENT,
        "customer": "o.customer_id = :customer",
        "confirmed": "o.status = 'confirmed'",
        "other_status": "o.status <> 'confirmed' AND o.status = :other_status",
        "unpaid": "o.open_minor > 0",
        "sales_only": "NOT o.opening",
        "date_from": "o.order_date >= :date_from",
        "date_to": "o.order_date <= :date_to",
    },
    descending=True,
)


class OrderQuery(Dates, PageQuery):
    order: Ref | None = Field(
        None,
        description="An id, or all or part of a number or reference.",
    )
    customer: CustomerFilter = None
    status: Status | None = Field(
        None, description="`draft`, `confirmed`, `cancelled` or `voided`."
    )
    unpaid: bool = Field(False, description="Only orders with something outstanding.")


async def line_rows(tx: Tx, order_ids: list[UUID]) -> list[Row]:
    return await tx.all(_LINES, ids=order_ids) if order_ids else []


async def show_all(tx: Tx, orders: Sequence[Row]) -> list[Order]:
    lines: dict[UUID, list[Row]] = {order["id"]: [] for order in orders}
    for line in await line_rows(tx, list(lines)):
        lines[line["order_id"]].append(line)
    return [view(tx, order, lines[order["id"]]) for order in orders]


async def show(tx: Tx, order: Row) -> Order:
    return view(tx, order, await line_rows(tx, [order["id"]]))


async def load(tx: Tx, ref: Ref) -> Order:
    return await show(tx, await find(tx, ref))


get = reads(load)


@reads
async def page(tx: Tx, query: OrderQuery) -> Page[Order]:
    if query.unpaid:
        tx.require(SALES_ACCESS, msg("filter by what is unpaid"))
    found: Page[Any] = await _LISTING.page(
        tx,
        query,
        lambda _, row: row,
        **await _numbered(tx, query.order),
        customer=await customers.filter_id(tx, query.customer),
        confirmed=query.status == "confirmed",
        other_status=None if query.status == "confirmed" else query.status,
        unpaid=query.unpaid,
        sales_only=not finding.sees_opening_balances(tx),
        date_from=query.date_from,
        date_to=query.date_to,
    )
    found.items[:] = await show_all(tx, found.items)  # In place, since the list knows its cursors.
    return found


async def _numbered(tx: Tx, ref: Ref | None) -> dict[str, object]:
    """The filter for a number. Only one that no order has in whole is looked for as a part."""
    if ref is None:
        return {}
    if whole := await finding.matching(tx, ref):
        return {"orders": [order["id"] for order in whole]}
    if isinstance(ref, str):
        fragment = containing(ref)
        found = {"fragment": fragment, "sales_only": not finding.sees_opening_balances(tx)}
        if await tx.first(f"{finding.ORDERS} {_LISTING.conditions(found)} LIMIT 1", **found):
            return {"fragment": fragment}
    raise NotFound(msg("sales order"))
