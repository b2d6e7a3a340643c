"""Stock by grade. It is farm-wide, even for a worker with assigned flocks."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.units import units

# Each draft's lines are looked up by its id (OFFSET 0 keeps that so), since drafts are few.
_LEVELS = Listing(
    "stock",
    """
    WITH ordered AS MATERIALIZED (
        SELECT l.grade_id, sum(CAST(l.quantity AS bigint) * l.eggs_per_unit) AS eggs
        FROM orders o, LATERAL (
            SELECT * FROM order_lines WHERE farm_id = o.farm_id AND order_id = o.id OFFSET 0) l
        WHERE o.farm_id = :farm AND o.status = 'draft' GROUP BY l.grade_id),
    collected AS MATERIALIZED (
        SELECT l.grade_id, sum(l.quantity * l.eggs_per_unit) AS eggs
        FROM daily_entries e, LATERAL (
            SELECT * FROM entry_grades WHERE farm_id = e.farm_id AND entry_id = e.id OFFSET 0) l
        WHERE e.farm_id = :farm AND e.status = 'draft' GROUP BY l.grade_id)
    SELECT g.id, g.name, s.available, s.withheld,
        (SELECT min(laid_on) FROM egg_lots
         WHERE farm_id = g.farm_id AND grade_id = g.id AND quantity > 0 AND NOT withheld
           AND s.available > 0) AS oldest,
        (SELECT eggs FROM ordered WHERE grade_id = g.id) AS ordered,
        (SELECT eggs FROM collected WHERE grade_id = g.id) AS collected
    FROM grades g JOIN stock_levels s ON s.farm_id = g.farm_id AND s.grade_id = g.id
    WHERE g.farm_id = :farm AND (g.status = 'active' OR s.available + s.withheld > 0)
    """,
    {"g.id": UUID},
)


class StockQuery(PageQuery):
    unit: Ref | None = Field(None, description="Also give what is available in this unit.")


@dataclass(slots=True)
class InUnit:
    quantity: int
    unit: str
    loose_eggs: int


@dataclass(slots=True)
class GradeStock:
    grade_id: Id
    grade: str
    available: int
    available_in_unit: InUnit | None
    withheld: int
    oldest_age_days: int | None
    on_draft_orders: int
    on_draft_entries: int


@reads
async def read(tx: Tx, query: StockQuery) -> Page[GradeStock]:
    unit, size = await units.measure(tx, query.unit)

    def show(tx: Tx, row: Row) -> GradeStock:
        whole, loose = divmod(row["available"], size)
        return GradeStock(
            grade_id=row["id"],
            grade=row["name"],
            available=row["available"],
            available_in_unit=InUnit(whole, unit, loose) if query.unit else None,
            withheld=row["withheld"],
            oldest_age_days=row["oldest"] and (tx.today - row["oldest"]).days,
            on_draft_orders=int(row["ordered"] or 0),
            on_draft_entries=row["collected"] or 0,
        )

    return await _LEVELS.page(tx, query, show)
