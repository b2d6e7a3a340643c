"""Tracing in both directions: who received a flock's eggs, and where an order's came from."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import EARLIEST, LATEST, Dates, Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended, from_row
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger

_FIND_ORDER = """
    SELECT id FROM orders WHERE farm_id = :farm
      AND (id = :id OR reference = upper(:reference) OR external_reference = :reference)
    ORDER BY reference = upper(:reference) DESC LIMIT 1
"""
# What standing orders took, a row for each order and lot. It ends in a WHERE clause.
_SOLD = """
    SELECT m.order_id, o.reference, o.order_date, o.customer_id, -m.change AS eggs,
           m.lot_id, l.grade_id, l.source, l.flock_id, l.laid_on, l.withheld
    FROM egg_lots l
    JOIN stock_movements m ON m.farm_id = l.farm_id AND m.lot_id = l.id AND m.kind = 'sale'
    JOIN orders o ON o.farm_id = m.farm_id AND o.id = m.order_id AND o.status = 'confirmed'
    WHERE l.farm_id = :farm AND l.laid_on BETWEEN :date_from AND :date_to
"""
_FROM_FLOCK = f"{_SOLD} AND l.flock_id = :flock"
_TO_ORDER = f"""{_SOLD} AND m.order_id = :order
    AND (CAST(:among AS uuid[]) IS NULL OR l.flock_id = ANY(:among))
"""
_EGGS = """
    CAST(coalesce(sum(eggs), 0) AS bigint) AS eggs,
    CAST(coalesce(sum(eggs) FILTER (WHERE withheld), 0) AS bigint) AS withheld_eggs
"""
_TOTALS = f"{_EGGS}, count(DISTINCT order_id), count(DISTINCT customer_id)"
_DELIVERIES = Listing(
    "deliveries",
    f"""
    SELECT d.*,
        (SELECT name FROM customers WHERE farm_id = :farm AND id = d.customer_id) AS customer
    FROM (SELECT order_id, reference, order_date, customer_id, {_EGGS},
                 min(laid_on) AS laid_from, max(laid_on) AS laid_to
          FROM ({_FROM_FLOCK}) sold GROUP BY order_id, reference, order_date, customer_id) d
    WHERE true
    """,
    {"d.order_date": date, "d.order_id": UUID},
    descending=True,
)
_ORIGINS = Listing(
    "origins",
    f"""
    SELECT s.*,
        (SELECT name FROM flocks WHERE farm_id = :farm AND id = s.flock_id) AS flock,
        (SELECT name FROM grades WHERE farm_id = :farm AND id = s.grade_id) AS grade
    FROM ({_TO_ORDER}) s WHERE true
    """,
    {"s.laid_on": date, "s.lot_id": UUID},
)


class TraceQuery(Dates, PageQuery):
    flock: Ref | None = Field(
        None, validation_alias="flock_id", description="Name or id: who received its eggs."
    )
    order: Ref | None = Field(
        None, validation_alias="order_id", description="Id or reference: where its eggs came from."
    )

    @model_validator(mode="after")
    def _one_direction(self) -> Self:
        if (self.flock is None) == (self.order is None):
            raise ValueError("give either a flock or an order")
        return self


@dataclass(slots=True)
class Delivery:
    order_id: Id
    reference: str
    order_date: date
    customer_id: Id
    customer: str
    eggs: int
    withheld_eggs: int
    laid_from: date
    laid_to: date


@dataclass(slots=True)
class Origin:
    lot_id: Id
    source: ledger.Source
    flock_id: Id | None
    flock: str | None
    laid_on: date
    grade_id: Id
    grade: str
    eggs: int
    withheld: bool


@dataclass(slots=True)
class TraceTotals:
    eggs: int
    withheld_eggs: int
    orders: int
    customers: int


@dataclass(slots=True)
class Trace(Page[Delivery | Origin]):
    items: list[Delivery | Origin]
    totals: TraceTotals


async def follow(tx: Tx, query: TraceQuery) -> Trace:
    params: dict[str, Any] = {
        "date_from": query.date_from or EARLIEST,
        "date_to": query.date_to or LATEST,
    }
    row_type: type[Delivery | Origin]
    if query.flock:
        params["flock"] = (await flocks.find(tx, query.flock))["id"]
        listing, sold, row_type = _DELIVERIES, _FROM_FLOCK, Delivery
    else:
        params |= {"order": await _order_id(tx, query.order), "among": tx.caller.flock_ids}
        listing, sold, row_type = _ORIGINS, _TO_ORDER, Origin

    def show(tx: Tx, row: Row) -> Delivery | Origin:
        return from_row(row_type, row)

    page: Page[Delivery | Origin] = await listing.page(tx, query, show, **params)
    totals = await tx.one(f"SELECT {_TOTALS} FROM ({sold}) sold", **params)
    return extended(page, Trace, TraceTotals(*totals))


trace = reports(follow)


async def _order_id(tx: Tx, ref: Ref | None) -> UUID:
    id, reference = (ref, None) if isinstance(ref, UUID) else (None, ref)
    found: UUID | None = await tx.value(_FIND_ORDER, id=id, reference=reference)
    if found is None:
        raise NotFound("sales order")
    return found
