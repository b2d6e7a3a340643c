"""Stock by grade, with the eggs that draft orders would take."""

from dataclasses import dataclass

from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.production.stock import levels

# Each draft's lines are looked up by its id (OFFSET 0 keeps that so), since drafts are few.
_ON_DRAFTS = """
    SELECT l.grade_id, CAST(sum(l.eggs) AS bigint) AS eggs FROM orders o, LATERAL (
        SELECT * FROM order_lines WHERE farm_id = o.farm_id AND order_id = o.id OFFSET 0) l
    WHERE o.farm_id = :farm AND o.status = 'draft' AND l.grade_id = ANY(:grades) GROUP BY l.grade_id
"""


@dataclass(slots=True)
class GradeOnOffer(levels.GradeStock):
    on_draft_orders: int


@dataclass(slots=True)
class StockOnOffer(levels.Stock):
    items: list[GradeOnOffer]  # type: ignore[assignment]


async def on_offer(tx: Tx, query: levels.StockQuery) -> StockOnOffer:
    stock = await levels.by_grade(tx, query)
    drafts = await tx.all(_ON_DRAFTS, grades=[each.grade_id for each in stock.items])
    ordered = {row["grade_id"]: row["eggs"] for row in drafts}
    # In place, since the list knows how to continue from each of its rows.
    stock.items[:] = [
        extended(each, GradeOnOffer, ordered.get(each.grade_id, 0)) for each in stock.items
    ]
    return extended(stock, StockOnOffer)


read = reads(on_offer)
