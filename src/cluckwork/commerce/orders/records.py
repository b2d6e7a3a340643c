"""What an order looks like, and finding, locking and listing orders."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import ledger
from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.errors import Conflict, NotFound
from cluckwork.core.inputs import AnyCase, Dates, Ref
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

Status = Annotated[Literal["draft", "confirmed", "cancelled", "voided"], AnyCase]
DiscountReason = Annotated[
    Literal["volume", "damaged_stock", "long_standing_customer", "manager_approved", "other"],
    AnyCase,
]


_ORDERS = """
    SELECT o.*,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = o.customer_id) AS customer
    FROM orders o WHERE o.farm_id = :farm
"""
_BY_ID = f"{_ORDERS} AND o.id = :ref"
_BY_REFERENCE = f"""
    ({_ORDERS} AND o.reference = upper(:ref))
    UNION ALL ({_ORDERS} AND o.external_reference = :ref) LIMIT 1
"""
_LINES = """
    SELECT order_id, product_id, product, grade_id, quantity, unit, eggs_per_unit,
           list_price_minor, unit_price_minor
    FROM order_lines WHERE farm_id = :farm AND order_id = ANY(:ids) ORDER BY order_id, position
"""
_LISTING = Listing(
    "sales_order",
    _ORDERS,
    {"o.order_date": date, "o.id": UUID},
    {
        "order": "o.id = :order",
        "customer": "o.customer_id = :customer",
        "confirmed": "o.status = 'confirmed'",
        "other_status": "o.status <> 'confirmed' AND o.status = :other_status",
        "unpaid": "o.open_minor > 0",
        "date_from": "o.order_date >= :date_from",
        "date_to": "o.order_date <= :date_to",
    },
    descending=True,
)


class OrderQuery(Dates, PageQuery):
    order: Ref | None = Field(None, description="One order's id, reference or imported number.")
    customer: CustomerFilter = None
    status: Status | None = Field(
        None, description="`draft`, `confirmed`, `cancelled` or `voided`."
    )
    unpaid: bool = Field(False, description="Only orders with something outstanding.")


@dataclass(slots=True)
class OrderLine:
    product_id: Id | None
    product: str
    grade_id: Id | None
    quantity: int
    unit: str | None
    eggs: int | None
    list_price: Money | None
    unit_price: Money
    total: Money


@dataclass(slots=True)
class Order:
    id: Id
    reference: str
    external_reference: str | None
    customer_id: Id
    customer: str
    order_date: date
    due_date: date
    status: Status
    total: Money
    outstanding: Money | None  # Null unless it is confirmed and the caller has the money tier.
    discount_reason: DiscountReason | None
    discount_note: str | None
    note: str | None
    void_reason: str | None
    version: int
    lines: list[OrderLine]


async def find(tx: Tx, ref: Ref) -> Row:
    """By id, by our reference, or by the number that it was imported with."""
    if row := await tx.first(_BY_ID if isinstance(ref, UUID) else _BY_REFERENCE, ref=ref):
        return row
    raise NotFound("sales order")


async def lock(tx: Tx, ref: Ref, *other_customers: UUID) -> tuple[ledger.Account, Row]:
    """Lock the order's customer, which keeps every other writer away from the order.

    Other accounts that the caller needs are locked with it, so that locks go in order of id.
    """
    order = await find(tx, ref)
    accounts = await ledger.lock_all(tx, [order["customer_id"], *other_customers])
    order = await find(tx, order["id"])
    if order["customer_id"] not in accounts:
        raise Conflict("stale_version", "The order just moved to another customer. Read it again.")
    return accounts[order["customer_id"]], order


def debt_of(order: Row) -> ledger.Debt:
    return ledger.Debt(
        order["id"],
        order["reference"],
        order["customer_id"],
        order["order_date"],
        order["due_date"],
        order["open_minor"],
    )


async def line_rows(tx: Tx, order_ids: list[UUID]) -> list[Row]:
    return await tx.all(_LINES, ids=order_ids) if order_ids else []


async def show(tx: Tx, order: Row) -> Order:
    (shown,) = await _with_lines(tx, [_header(tx, order)])
    return shown


async def load(tx: Tx, ref: Ref) -> Order:
    return await show(tx, await find(tx, ref))


get = reads(load)


@reads
async def page(tx: Tx, query: OrderQuery) -> Page[Order]:
    if query.unpaid:
        tx.require(SALES_ACCESS, "filter by what is unpaid")
    found = await _LISTING.page(
        tx,
        query,
        _header,
        order=query.order and (await find(tx, query.order))["id"],
        customer=await customers.filter_id(tx, query.customer),
        confirmed=query.status == "confirmed",
        other_status=None if query.status == "confirmed" else query.status,
        unpaid=query.unpaid,
        date_from=query.date_from,
        date_to=query.date_to,
    )
    await _with_lines(tx, found.items)
    return found


def _header(tx: Tx, row: Row) -> Order:
    shows_debt = row["status"] == "confirmed" and tx.may(SALES_ACCESS)
    return Order(
        row["id"],
        row["reference"],
        row["external_reference"],
        row["customer_id"],
        row["customer"],
        row["order_date"],
        row["due_date"],
        row["status"],
        tx.money(row["total_minor"]),
        tx.money(row["open_minor"]) if shows_debt else None,
        row["discount_reason"],
        row["discount_note"],
        row["note"],
        row["void_reason"],
        row["version"],
        [],
    )


async def _with_lines(tx: Tx, orders: list[Order]) -> list[Order]:
    lines = {order.id: order.lines for order in orders}
    for row in await line_rows(tx, list(lines)):
        order_id, product_id, product, grade_id, quantity, unit, eggs, list_price, price = row
        lines[order_id].append(
            OrderLine(
                product_id,
                product,
                grade_id,
                quantity,
                unit,
                eggs and eggs * quantity,
                tx.money_or_none(list_price),
                tx.money(price),
                tx.money(price * quantity),
            )
        )
    return orders
