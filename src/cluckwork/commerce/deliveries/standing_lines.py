"""Storing what a standing order delivers, and seeing that it is not delivered twice over."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from cluckwork.commerce.deliveries import drafting, records, standing_prices
from cluckwork.commerce.orders import pricing
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.orders.lines import Line, NewLine, stored_line
from cluckwork.core import holds
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.deliveries import standing_drafts, standing_order_lines
from cluckwork.production.units import units

_COMPARED_FOR = timedelta(weeks=52)
_CLEAR = "DELETE FROM standing_order_lines WHERE farm_id = :farm AND standing_order_id = :id"
_SHARING_A_PRODUCT = f"""{records.STANDING}
    AND s.customer_id = :customer AND s.id <> :id AND EXISTS (
        SELECT FROM standing_order_lines a JOIN standing_order_lines b USING (farm_id, product_id)
        WHERE farm_id = :farm AND a.standing_order_id = s.id AND b.standing_order_id = :id)
"""
_TAKEN_BY_HAND = """
    SELECT id, order_date FROM orders o
    WHERE farm_id = :farm AND customer_id = :customer AND order_date = ANY(:days)
      AND status IN ('draft', 'confirmed')
      AND NOT EXISTS (SELECT FROM standing_drafts WHERE farm_id = :farm AND order_id = o.id)
"""


async def replace(tx: Tx, standing: Row, asked: Sequence[NewLine]) -> None:
    """They are priced as a sale's are, so that the same things are refused and held."""
    id, day = standing["id"], max(tx.today, standing["date_from"])
    priced = await pricing.price(tx, asked, pricing.Terms(standing["customer_id"], day))
    pricing.total_of(priced)
    earlier = (await records.lines_of(tx, [standing]))[id]
    rows = []
    for position, (given, line) in enumerate(zip(asked, priced, strict=True)):
        was = [
            row
            for row in earlier
            if (row["product_id"], row["unit"]) == (line.product_id, line.unit)
        ]
        if line.cheaper_by_over(0) and all(
            row["unit_price_minor"] != line.unit_price_minor for row in was
        ):
            tx.require(ADMIN_ONLY, msg("fix a price below the usual one"))
        if was and line.quantity > max(row["quantity"] for row in was) * holds.TIMES_BEFORE:
            hold_quantity(tx, line, was[0]["quantity"])
        unit = await units.find(tx, line.unit) if line.unit and line.eggs_per_unit else None
        rows.append(
            {
                "standing_order_id": id,
                "position": position,
                "product_id": line.product_id,
                "quantity": line.quantity,
                "unit_id": unit and unit["id"],
                "unit_price_minor": None if given.unit_price is None else line.unit_price_minor,
            }
        )
    await tx.execute(_CLEAR, id=id)
    await tx.insert(standing_order_lines, rows)


def hold_quantity(tx: Tx, line: Line, ordered: object) -> None:
    tx.hold(
        msg(
            'This is {quantity} of "{product}", where the order was for {ordered}.',
            quantity=line.quantity,
            product=line.product,
            ordered=ordered,
        )
    )


async def hold_twin(tx: Tx, standing: Row) -> None:
    if not tx.holds_duplicates:
        return
    first = max(tx.today, standing["date_from"])
    days = set(records.recurrence_of(standing).days(first, first + _COMPARED_FOR))
    others = await tx.all(_SHARING_A_PRODUCT, customer=standing["customer_id"], id=standing["id"])
    for other in others:
        if shared := days.intersection(
            records.recurrence_of(other).days(first, first + _COMPARED_FOR)
        ):
            text = msg(
                "{name} already has a standing order with some of these goods on {day}. "
                "Change or resume that one instead.",
                name=standing["customer"],
                day=min(shared),
            )
            raise holds.duplicate(text, other["id"])


async def adopt_orders(tx: Tx, standing: Row) -> None:
    """An order of the same goods that was already taken for one of its days is that day's."""
    days = records.due_days(standing, tx.today, drafting.last_day(tx))
    taken = dict(
        map(tuple, await tx.all(_TAKEN_BY_HAND, customer=standing["customer_id"], days=days))
    )
    lines: dict[UUID, list[Line]] = defaultdict(list)
    for row in await orders.line_rows(tx, list(taken)):
        lines[row["order_id"]].append(stored_line(row))
    wanted = (await standing_prices.lines_by_day(tx, [(standing, days)]))[standing["id"]]
    same = {day: id for id, day in taken.items() if _goods(lines[id]) == _goods(wanted[day])}
    rows = [{"day": day, "order_id": id} for day, id in same.items()]
    as_edited = {"standing_order_id": standing["id"], "order_version": 0}
    await tx.insert(standing_drafts, [row | as_edited for row in rows])


def _goods(lines: Sequence[Line]) -> Counter[object]:
    return Counter((line.product_id, line.eggs or line.quantity) for line in lines)
