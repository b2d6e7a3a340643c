"""Stock by grade. It is farm-wide, even for a worker with assigned flocks."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.db.connection import Row
from cluckwork.production.stock.shelf import BEST_BEFORE, near_days
from cluckwork.production.units import units

_OF_GRADE = "egg_lots l WHERE farm_id = :farm AND grade_id = g.id AND quantity > 0 AND NOT withheld"
# A draft entry's lines are looked up by its id (OFFSET 0 keeps that so), since drafts are few.
# Of a flock's lots, only those near or past their date and the oldest fresh one are read.
_LEVELS = Listing(
    "stock",
    f"""
    WITH collected AS MATERIALIZED (
        SELECT l.grade_id, sum(l.quantity * l.eggs_per_unit) AS eggs
        FROM daily_entries e, LATERAL (
            SELECT * FROM entry_grades WHERE farm_id = e.farm_id AND entry_id = e.id OFFSET 0) l
        WHERE e.farm_id = :farm AND e.status = 'draft' GROUP BY l.grade_id)
    SELECT g.id, g.name, s.available, s.withheld, dated.*,
        (SELECT eggs FROM collected WHERE grade_id = g.id) AS collected
    FROM grades g JOIN stock_levels s ON s.farm_id = g.farm_id AND s.grade_id = g.id,
    LATERAL (
        SELECT sum(quantity) FILTER (WHERE best_before < :today) AS expired,
               sum(quantity) FILTER (WHERE best_before BETWEEN :today AND :soon) AS near_date,
               min(laid_on) FILTER (WHERE best_before IS NULL OR best_before >= :today) AS oldest,
               min(best_before) FILTER (WHERE best_before >= :today) AS best_before
        FROM (
            SELECT laid_on, quantity, {BEST_BEFORE} AS best_before FROM (
                SELECT * FROM {_OF_GRADE} AND flock_id IS NULL
                UNION ALL
                SELECT * FROM {_OF_GRADE} AND flock_id IS NOT NULL AND laid_on <= :laid_by
                UNION ALL
                (SELECT * FROM {_OF_GRADE} AND flock_id IS NOT NULL AND laid_on > :laid_by
                 ORDER BY laid_on LIMIT 1)) l
            WHERE s.available > 0) l) dated
    WHERE g.farm_id = :farm AND (g.status = 'active' OR s.available + s.withheld > 0)
    """,
    {"g.id": UUID},
)
_UNGRADED = f"""
    SELECT sum(quantity), sum(quantity) FILTER (WHERE withheld),
           sum(quantity) FILTER (WHERE NOT withheld AND {BEST_BEFORE} < :today)
    FROM (SELECT * FROM egg_lots
          WHERE farm_id = :farm AND grade_id IS NULL AND quantity > 0 AND NOT withheld
          UNION ALL
          SELECT * FROM egg_lots
          WHERE farm_id = :farm AND grade_id IS NULL AND quantity > 0 AND withheld) l
"""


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
    near_date: int  # Of those available.
    expired: int
    withheld: int
    oldest_age_days: int | None
    best_before: date | None
    on_draft_entries: int


@dataclass(slots=True)
class Stock(Page[GradeStock]):
    ungraded: int
    ungraded_withheld: int  # Of those, as is the next.
    ungraded_expired: int

    def total(self, state: Literal["expired", "withheld"]) -> int:
        """Graded or not."""
        ungraded = self.ungraded_expired if state == "expired" else self.ungraded_withheld
        return ungraded + sum(int(getattr(grade, state)) for grade in self.items)


async def by_grade(tx: Tx, query: StockQuery) -> Stock:
    unit, size = await units.measure(tx, query.unit)

    def show(tx: Tx, row: Row) -> GradeStock:
        expired = int(row["expired"] or 0)
        available = row["available"] - expired
        whole, loose = divmod(available, size)
        return GradeStock(
            grade_id=row["id"],
            grade=row["name"],
            available=available,
            available_in_unit=InUnit(whole, unit, loose) if query.unit else None,
            near_date=int(row["near_date"] or 0),
            expired=expired,
            withheld=row["withheld"],
            oldest_age_days=row["oldest"] and (tx.today - row["oldest"]).days,
            best_before=row["best_before"],
            on_draft_entries=row["collected"] or 0,
        )

    life = tx.farm.shelf_life_days
    soon = tx.today + timedelta(near_days(life))
    page = await _LEVELS.page(
        tx, query, show, shelf_life=life, soon=soon, laid_by=soon - timedelta(life)
    )
    ungraded = await tx.one(_UNGRADED, shelf_life=life)
    return extended(page, Stock, *[int(eggs or 0) for eggs in ungraded])


read = reads(by_grade)
