"""What a standing order looks like, and reading them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.deliveries.recurrence import Recurrence, Weekday
from cluckwork.commerce.orders.lines import plain
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

KIND_NAME, NOUN = "standing_order", msg("standing order")

Status = Annotated[Literal["active", "paused"], AnyCase]

STANDING = """
    SELECT s.*, c.name AS customer, c.name_key, c.status AS customer_status, c.tax_exempt
    FROM standing_orders s JOIN customers c ON c.farm_id = :farm AND c.id = s.customer_id
    WHERE s.farm_id = :farm
"""
_LINES = """
    SELECT l.*, p.name AS product, p.status AS product_status,
           coalesce(u.name, p.own_unit) AS unit, u.eggs AS unit_eggs
    FROM standing_order_lines l JOIN products p ON p.farm_id = :farm AND p.id = l.product_id
    LEFT JOIN units u ON u.farm_id = :farm AND u.id = l.unit_id
    WHERE l.farm_id = :farm AND l.standing_order_id = ANY(:ids)
    ORDER BY l.standing_order_id, l.position
"""
_MADE = """
    SELECT d.*, o.reference, o.status, o.order_date, o.version <> d.order_version AS edited
    FROM unnest(CAST(:ids AS uuid[]), CAST(:since AS date[])) AS s (id, since)
    JOIN standing_drafts d ON d.farm_id = :farm AND d.standing_order_id = s.id AND d.day >= s.since
    LEFT JOIN orders o ON o.farm_id = :farm AND o.id = d.order_id ORDER BY d.day
"""
_LISTING = Listing(
    KIND_NAME,
    STANDING,
    {"c.name_key": str, "s.id": UUID},
    {"customer": "s.customer_id = :customer", "status": "s.status = :status"},
)


class StandingQuery(PageQuery):
    customer: CustomerFilter = None
    status: Status | None = Field(None, description="`active` or `paused`.")


@dataclass(slots=True, kw_only=True)
class StandingLine:
    product_id: Id
    product: str
    quantity: int | float
    unit: str | None
    unit_price: Money | None  # Null when each draft takes the price of its date.


@dataclass(slots=True, kw_only=True)
class ComingDraft:
    order_id: Id
    reference: str
    order_date: date
    edited: bool  # By a person, so it no longer follows the standing order.


@dataclass(slots=True, kw_only=True)
class StandingOrder:
    id: Id
    customer_id: Id
    customer: str
    status: Status
    lines: list[StandingLine]
    weekdays: list[Weekday]
    every_weeks: int
    date_from: date
    date_to: date | None
    skipped: list[date]  # Those still to come.
    note: str | None
    version: int


@dataclass(slots=True, kw_only=True)
class ScheduledOrder(StandingOrder):
    """With what follows from it today, which its history leaves out."""

    next_date: date | None
    drafts: list[ComingDraft]


def recurrence_of(row: Row) -> Recurrence:
    return Recurrence(**{name: row[name] for name in Recurrence.__dataclass_fields__})


def due_days(row: Row, first: date, last: date) -> list[date]:
    """None while it is paused or its customer is archived."""
    if row["status"] != "active" or row["customer_status"] != "active":
        return []
    return [day for day in recurrence_of(row).days(first, last) if day not in row["skipped"]]


async def find(tx: Tx, id: UUID) -> Row:
    if row := await tx.first(f"{STANDING} AND s.id = :id", id=id):
        return row
    raise NotFound(NOUN)


async def lines_of(tx: Tx, rows: Sequence[Row]) -> dict[UUID, list[Row]]:
    return _grouped(await tx.all(_LINES, ids=[row["id"] for row in rows]))


async def made_since(tx: Tx, since: dict[UUID, date]) -> dict[UUID, list[Row]]:
    """The days that each has drafted. `status` is null where the order was deleted."""
    return _grouped(await tx.all(_MADE, ids=list(since), since=list(since.values())))


def _grouped(rows: Sequence[Row]) -> dict[UUID, list[Row]]:
    groups: dict[UUID, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["standing_order_id"]].append(row)
    return groups


async def show_all(tx: Tx, rows: Sequence[Row]) -> list[ScheduledOrder]:
    lines = await lines_of(tx, rows)
    made = await made_since(tx, {row["id"]: tx.today for row in rows})
    return [_show(tx, row, lines[row["id"]], made[row["id"]]) for row in rows]


def _show(tx: Tx, row: Row, lines: list[Row], made: list[Row]) -> ScheduledOrder:
    over = {each["day"] for each in made if each["status"] != "draft"}
    skipped = [day for day in row["skipped"] if day >= tx.today]
    # Far enough to get past every day that is over or skipped.
    reach = timedelta(weeks=row["every_weeks"] * (len(over) + len(skipped) + 2))
    coming = due_days(row, tx.today, max(tx.today, row["date_from"]) + reach)
    same = "id customer_id customer status weekdays every_weeks date_from date_to note version"
    return ScheduledOrder(
        **{name: row[name] for name in same.split()},
        skipped=skipped,
        lines=[
            StandingLine(
                product_id=line["product_id"],
                product=line["product"],
                quantity=plain(line["quantity"]),
                unit=line["unit"],
                unit_price=tx.money_or_none(line["unit_price_minor"]),
            )
            for line in lines
        ],
        next_date=next((day for day in coming if day not in over), None),
        drafts=[
            ComingDraft(**{name: each[name] for name in ComingDraft.__dataclass_fields__})
            for each in made
            if each["status"] == "draft"
        ],
    )


async def load(tx: Tx, id: UUID) -> ScheduledOrder:
    return (await show_all(tx, [await find(tx, id)]))[0]


get = reads(load)


@reads
async def page(tx: Tx, query: StandingQuery) -> Page[ScheduledOrder]:
    customer = await customers.filter_id(tx, query.customer)
    found: Page[Any] = await _LISTING.page(
        tx, query, lambda _, row: row, customer=customer, status=query.status
    )
    found.items[:] = await show_all(tx, found.items)  # In place, since the list knows its cursors.
    return found
