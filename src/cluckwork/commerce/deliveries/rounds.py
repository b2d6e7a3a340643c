"""A day's deliveries: its drafts in stop order, what to load, and whether there is enough."""

import datetime as dt
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import MAX_STOP, CustomerFilter, customers
from cluckwork.commerce.deliveries import drafting
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.orders.lines import plain
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import EARLIEST, Day, Name
from cluckwork.core.messages import all_of, msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.production.stock import levels

MAX_ROUTES_NAMED = 20

# Each order's customer and lines are looked up by their keys (OFFSET 0 keeps that so).
_CUSTOMER = """LATERAL (
    SELECT * FROM customers WHERE farm_id = :farm AND id = o.customer_id OFFSET 0) c"""
_LINES = """LATERAL (
    SELECT * FROM order_lines WHERE farm_id = :farm AND order_id = o.id OFFSET 0) l"""
_DRAFT = "o.farm_id = :farm AND o.status = 'draft'"
_WHOSE = {"route": "lower(c.route) = lower(:route)", "customer": "c.id = :customer"}
_STOPS = Listing(
    "deliveries",
    f"""SELECT * FROM (
            SELECT c.id, c.name, c.name_key, c.route, c.stop, c.address, c.phone,
                   c.route IS NULL AS unrouted, coalesce(lower(c.route), '') AS route_key,
                   coalesce(c.stop, {MAX_STOP + 1}) AS stop_key,
                   o.id AS order_id, o.reference, o.order_date, o.total_minor, o.note
            FROM orders o, {_CUSTOMER} WHERE {_DRAFT} AND o.order_date BETWEEN :first AND :last) c
        WHERE true""",
    {"unrouted": bool, "route_key": str, "stop_key": int, "name_key": str, "order_id": UUID},
    _WHOSE,
)
_AT_THE_DOOR = """
    SELECT w.order_id,
        (SELECT crates FROM crate_counts WHERE farm_id = :farm AND customer_id = w.customer_id),
        (SELECT s.note FROM standing_drafts d
         JOIN standing_orders s ON s.farm_id = :farm AND s.id = d.standing_order_id
         WHERE d.farm_id = :farm AND d.order_id = w.order_id)
    FROM unnest(CAST(:orders AS uuid[]), CAST(:customers AS uuid[])) AS w (order_id, customer_id)
"""
_LOAD = f"""
    SELECT l.product_id, max(l.product) AS product, l.unit, l.grade_id,
           sum(l.quantity) AS quantity, CAST(sum(l.eggs) AS bigint) AS eggs
    FROM orders o, {_CUSTOMER}, {_LINES}
    WHERE {_DRAFT} AND o.order_date BETWEEN :first AND :last {{whose}}
    GROUP BY l.product_id, l.unit, l.eggs_per_unit, l.grade_id ORDER BY 2, l.eggs_per_unit DESC, 3
"""
_COUNTS = f"""
    SELECT (SELECT count(*) FROM orders o, {_CUSTOMER}
            WHERE {_DRAFT} AND o.order_date < :today {{whose}}) AS late,
           (SELECT count(*) FROM orders o, {_CUSTOMER}
            WHERE {_DRAFT} AND o.order_date BETWEEN :first AND :last {{whose}}) AS stops,
           (SELECT CAST(coalesce(sum(o.crates), 0) AS bigint) FROM crate_counts o, {_CUSTOMER}
            WHERE o.farm_id = :farm AND o.crates <> 0 {{whose}}) AS crates
"""
_NEEDED = f"""
    SELECT l.grade_id, (SELECT name FROM grades WHERE farm_id = :farm AND id = l.grade_id),
           CAST(sum(l.eggs) AS bigint)
    FROM orders o, {_LINES}
    WHERE {_DRAFT} AND o.order_date BETWEEN :first AND :last AND l.grade_id IS NOT NULL
    GROUP BY 1 ORDER BY 1
"""
_ON_ROUTE = "SELECT true FROM customers WHERE farm_id = :farm AND lower(route) = lower(:route)"
_ROUTES = f"""
    SELECT min(route) FROM customers WHERE farm_id = :farm AND route IS NOT NULL
    GROUP BY lower(route) ORDER BY 1 LIMIT {MAX_ROUTES_NAMED}
"""


class RoundQuery(PageQuery):
    date: Day | None = Field(None, description="Default today.")
    route: Name | None = Field(None, description="A route's name.")
    customer: CustomerFilter = None
    late: bool = Field(False, description="Overdue drafts instead.")


@dataclass(slots=True, kw_only=True)
class Goods:
    product: str
    quantity: int | float
    unit: str | None
    eggs: int | None


@dataclass(slots=True, kw_only=True)
class DeliveryStop:
    id: Id  # The draft's.
    reference: str
    order_date: dt.date
    customer_id: Id
    customer: str
    route: str | None
    stop: int | None
    address: str | None
    phone: str | None
    note: str | None
    lines: list[Goods]
    total: Money
    crates_held: int


@dataclass(slots=True, kw_only=True)
class Shortage:
    """In eggs. All routes draw on one stock, so `needed` counts every draft from today to then."""

    grade_id: Id
    grade: str
    needed: int
    available: int
    short: int


@dataclass(slots=True)
class Round(Page[DeliveryStop]):
    """All but `items` covers the whole filter."""

    items: list[DeliveryStop]
    date: dt.date
    stops: int
    load: list[Goods]
    shortages: list[Shortage]
    late: int
    crates_held: int
    standing_drafted_through: dt.date  # Standing orders have made no drafts for later days.


async def of_day(tx: Tx, query: RoundQuery) -> Round:
    day = query.date or tx.today
    first, last = (EARLIEST, tx.today - dt.timedelta(1)) if query.late else (day, day)
    customer = await customers.filter_id(tx, query.customer)
    filters: dict[str, Any] = {"route": query.route, "customer": customer}
    filters |= {"first": first, "last": last}
    whose = _STOPS.conditions(filters)
    page: Page[Any] = await _STOPS.page(tx, query, lambda _, row: row, **filters)
    if query.route and not page.items:
        await _check_route(tx, query.route)
    page.items[:] = await _stops(tx, page.items)  # In place, since the list knows its cursors.
    load = await tx.all(_LOAD.format(whose=whose), **filters)
    counts = await tx.one(_COUNTS.format(whose=whose), **filters)
    grades = {row["grade_id"] for row in load}
    short = await shortages(tx, min(first, tx.today), max(last, tx.today)) if any(grades) else []
    return extended(
        page,
        Round,
        date=day,
        stops=counts["stops"],
        load=list(map(_goods, load)),
        shortages=[each for each in short if each.grade_id in grades],
        late=counts["late"],
        crates_held=counts["crates"],
        standing_drafted_through=drafting.last_day(tx),
    )


read = reads(of_day)


async def shortages(tx: Tx, first: dt.date, last: dt.date) -> list[Shortage]:
    """The drafts of those days, against the eggs that can be sold now."""
    if not (needed := await tx.all(_NEEDED, first=first, last=last)):
        return []
    stock = await levels.by_grade(tx, levels.StockQuery(limit=100))
    available = {each.grade_id: each.available for each in stock.items}
    return [
        Shortage(grade_id=id, grade=name, needed=eggs, available=there, short=eggs - there)
        for id, name, eggs in needed
        if eggs > (there := available.get(id, 0))
    ]


async def _check_route(tx: Tx, route: str) -> None:
    """A misspelt route must not pass for one with nothing to deliver."""
    if await tx.value(f"{_ON_ROUTE} LIMIT 1", route=route):
        return
    names = [row[0] for row in await tx.all(_ROUTES)]
    advice = (
        msg("The routes are {names}.", names=all_of(names))
        if names
        else msg("Give customers a route first.")
    )
    text = msg('No customer is on the route "{name}". {advice}', name=route, advice=advice)
    raise Invalid("unknown_name", text)


async def _stops(tx: Tx, rows: list[Row]) -> list[DeliveryStop]:
    ids = [row["order_id"] for row in rows]
    lines: dict[UUID, list[Goods]] = {id: [] for id in ids}
    for line in await orders.line_rows(tx, ids):
        lines[line["order_id"]].append(_goods(line))
    at_door = await tx.all(_AT_THE_DOOR, orders=ids, customers=[row["id"] for row in rows])
    crates, notes = ({each[0]: each[column] for each in at_door} for column in (1, 2))
    return [
        DeliveryStop(
            id=id,
            customer_id=row["id"],
            customer=row["name"],
            **{n: row[n] for n in ("reference", "order_date", "route", "stop", "address", "phone")},
            note=row["note"] or notes[id],
            lines=lines[id],
            total=tx.money(row["total_minor"]),
            crates_held=crates[id] or 0,
        )
        for id, row in zip(ids, rows, strict=True)
    ]


def _goods(row: Row) -> Goods:
    return Goods(
        product=row["product"], quantity=plain(row["quantity"]), unit=row["unit"], eggs=row["eggs"]
    )
