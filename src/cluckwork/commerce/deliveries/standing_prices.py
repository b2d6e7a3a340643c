"""A standing order's lines, as they would be sold on each of its days."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from uuid import UUID

from cluckwork.commerce import amounts, prices
from cluckwork.commerce.deliveries import records
from cluckwork.commerce.orders import pricing
from cluckwork.commerce.orders.lines import Line
from cluckwork.commerce.orders.views import Fields
from cluckwork.commerce.products import products
from cluckwork.core.errors import Refusal
from cluckwork.core.money import within_range
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row


async def lines_by_day(
    tx: Tx, due: Sequence[tuple[Row, Sequence[date]]]
) -> dict[UUID, dict[date, list[Line]]]:
    """What cannot be sold, being archived or without a price, is left out and stops nothing."""
    lines = await records.lines_of(tx, [standing for standing, _ in due])
    ids = list({line["product_id"] for each in lines.values() for line in each})
    found = await tx.all(f"{products.select} AND r.id = ANY(:ids)", ids=ids)
    by_id = {row["id"]: dict(row) for row in found}
    asked = [(s, day, line) for s, days in due for day in days for line in lines[s["id"]]]
    applied = await prices.on(tx, [(a["product_id"], s["customer_id"], day) for s, day, a in asked])

    priced: dict[UUID, dict[date, list[Line]]] = defaultdict(dict)
    for (standing, day, line), price in zip(asked, applied, strict=True):
        of_day = priced[standing["id"]].setdefault(day, [])
        product = by_id[line["product_id"]] | {"price_minor": price.price_minor}
        terms = pricing.Terms(standing["customer_id"], day, bool(standing["tax_exempt"]))
        with suppress(Refusal):
            if product["status"] == "active":
                of_day.append(_line(line, product, terms))
    for days in priced.values():
        days |= {day: [] for day, of_day in days.items() if not _can_be_stored(of_day)}
    return priced


def _line(row: Row, product: Fields, terms: pricing.Terms) -> Line:
    unit = {"name": row["unit"], "eggs": row["unit_eggs"]} if row["unit_id"] else None
    line = pricing.line_of(product, row["quantity"], unit, row["unit_price_minor"])
    # A fixed price is this customer's own, so no driver is asked why it is below the list.
    return replace(line, list_price_minor=int(line.unit_price_minor), rate=terms.rate_for(product))


def _can_be_stored(lines: Sequence[Line]) -> bool:
    with suppress(Refusal):
        within_range(amounts.calculate(lines).total_minor, "total")
        return True
    return False
