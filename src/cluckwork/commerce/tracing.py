"""Tracing in both directions: who received a flock's eggs, and where an order's came from."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.commerce import walk_in
from cluckwork.commerce.orders import finding
from cluckwork.core.inputs import EARLIEST, LATEST, Dates, Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended, from_row
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger, lots

# A row for each order and lot that it ever drew: what it has of it, or had when it was voided.
_DRAWN = f"""
    SELECT m.*, o.reference, o.invoice_number, o.order_date,
           nullif(o.customer_id, '{walk_in.ID}') AS customer_id,
           o.status = 'voided' AS voided,
           l.grade_id, l.source, l.flock_id, l.supplier, l.laid_on, l.withheld
    FROM egg_lots l, LATERAL (
        SELECT order_id, lot_id, CAST(-sum(change) AS bigint) AS eggs,
               bool_or(kind = 'sale_moved') AS moved
        FROM stock_movements
        WHERE farm_id = :farm AND lot_id = l.id AND kind IN ('sale', 'sale_moved') {{only}}
        GROUP BY order_id, lot_id) m
    JOIN orders o ON o.farm_id = :farm AND o.id = m.order_id
    WHERE l.farm_id = :farm AND l.laid_on BETWEEN :date_from AND :date_to
"""
_FROM_FLOCK = _DRAWN.format(only="") + " AND l.flock_id = :flock"
_FROM_LOT = _DRAWN.format(only="") + " AND l.id = :lot"
_TO_ORDER = f"""{_DRAWN.format(only="AND order_id = :order")} AND m.eggs > 0
    AND l.id = ANY(ARRAY(
        SELECT lot_id FROM stock_movements WHERE farm_id = :farm AND order_id = :order))
    AND (CAST(:among AS uuid[]) IS NULL OR l.flock_id = ANY(:among))
"""
_EGGS = """
    CAST(coalesce(sum(eggs), 0) AS bigint) AS eggs,
    CAST(coalesce(sum(eggs) FILTER (WHERE withheld), 0) AS bigint) AS withheld_eggs
"""
# A voided order's eggs are counted apart, since the order that replaced it has them too.
_TOTALS = """
    CAST(coalesce(sum(eggs) FILTER (WHERE NOT voided), 0) AS bigint),
    CAST(coalesce(sum(eggs) FILTER (WHERE NOT voided AND withheld), 0) AS bigint),
    count(DISTINCT order_id), count(DISTINCT customer_id),
    CAST(coalesce(sum(eggs) FILTER (WHERE voided), 0) AS bigint)
"""
_SOLD_OF_NO_FLOCK = """
    SELECT CAST(coalesce(-sum(m.change), 0) AS bigint) FROM egg_lots l, LATERAL (
        SELECT change FROM stock_movements
        WHERE farm_id = :farm AND lot_id = l.id AND kind IN ('sale', 'sale_moved', 'sale_voided')
          AND movement_date BETWEEN :date_from AND :date_to OFFSET 0) m
    WHERE l.farm_id = :farm AND l.flock_id IS NULL AND l.laid_on <= :date_to
"""


def _deliveries(drawn: str) -> Listing:
    select = f"""
        SELECT d.*,
            (SELECT name FROM customers WHERE farm_id = :farm AND id = d.customer_id) AS customer
        FROM (SELECT order_id, reference, invoice_number, order_date, customer_id, voided, {_EGGS},
                     bool_or(moved) AS moved, min(laid_on) AS laid_from, max(laid_on) AS laid_to
              FROM ({drawn}) drawn
              GROUP BY order_id, reference, invoice_number, order_date, customer_id, voided) d
        WHERE true
    """
    order = {"d.order_date": date, "d.order_id": UUID}
    return Listing("deliveries", select, order, descending=True)


_FLOCK_DELIVERIES, _LOT_DELIVERIES = _deliveries(_FROM_FLOCK), _deliveries(_FROM_LOT)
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
    lot: UUID | None = Field(
        None, validation_alias="lot_id", description="A lot's id: who received its eggs."
    )
    order: Ref | None = Field(
        None, validation_alias="order_id", description="Id or reference: where its eggs came from."
    )

    @model_validator(mode="after")
    def _one_direction(self) -> Self:
        if [self.flock, self.lot, self.order].count(None) != 2:
            raise ValueError("give one of a flock, a lot or an order")
        return self


@dataclass(slots=True)
class Delivery:
    order_id: Id
    reference: str
    invoice_number: str | None
    order_date: date
    customer_id: Id | None  # Null for a walk-in, who cannot be reached.
    customer: str | None
    eggs: int
    withheld_eggs: int
    laid_from: date
    laid_to: date
    voided: bool = False
    moved: bool = False  # A late entry booked some of what it drew here to other lots.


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
    supplier: str | None
    voided: bool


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
    voided_eggs: int = 0  # On voided orders, and so not in the totals.
    unknown_flock_eggs: int | None = None  # Sold on the same days, from lots with no flock.


async def follow(tx: Tx, query: TraceQuery) -> Trace:
    params: dict[str, Any] = {
        "date_from": query.date_from or EARLIEST,
        "date_to": query.date_to or LATEST,
    }
    row_type: type[Delivery | Origin]
    if query.flock:
        params["flock"] = (await flocks.find(tx, query.flock))["id"]
        listing, sold, row_type = _FLOCK_DELIVERIES, _FROM_FLOCK, Delivery
    elif query.lot:
        params["lot"] = (await lots.load(tx, query.lot)).id
        listing, sold, row_type = _LOT_DELIVERIES, _FROM_LOT, Delivery
    else:
        assert query.order
        order = await finding.find(tx, query.order)
        params |= {"order": order["id"], "among": tx.caller.flock_ids}
        listing, sold, row_type = _ORIGINS, _TO_ORDER, Origin

    def show(tx: Tx, row: Row) -> Delivery | Origin:
        return from_row(row_type, row)

    page: Page[Delivery | Origin] = await listing.page(tx, query, show, **params)
    *totals, voided = await tx.one(f"SELECT {_TOTALS} FROM ({sold}) sold", **params)
    unknown = await tx.value(_SOLD_OF_NO_FLOCK, **params) if query.flock else None
    return extended(page, Trace, TraceTotals(*totals), voided, unknown)


trace = reports(follow)
