"""The sums behind a profit report, for a period and the one before it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx

_DAYS = "BETWEEN :previous_from AND :date_to"
# Null stands for the whole of the period before. Only a report by month splits its own period.
_MONTH = """
    CASE WHEN day < :date_from THEN NULL WHEN :group_by <> 'month' THEN CAST(:date_from AS date)
         ELSE CAST(date_trunc('month', CAST(day AS timestamp)) AS date) END AS month
"""
_SALES = f"""
    SELECT {_MONTH}, sum(sales) AS sales, sum(write_offs) AS write_offs FROM (
        SELECT order_date AS day, sum(total_minor - tax_minor) AS sales, 0 AS write_offs
        FROM orders WHERE farm_id = :farm AND status = 'confirmed' AND NOT opening
         AND order_date {_DAYS} GROUP BY order_date
        UNION ALL
        SELECT payment_date, CASE kind WHEN 'credit_note' THEN tax_minor - amount_minor ELSE 0 END,
               CASE kind WHEN 'write_off' THEN amount_minor ELSE 0 END
        FROM payments WHERE farm_id = :farm AND kind IN ('credit_note', 'write_off')
         AND status <> 'voided' AND payment_date {_DAYS}) days
    GROUP BY 1
"""
_FLOCK = "CASE WHEN :group_by = 'flock' THEN flock_id END AS flock_id"
_COSTS = f"""
    SELECT month, CASE WHEN :group_by = 'category' THEN category_id END AS category_id, {_FLOCK},
           sum(supplies) AS supplies_used,
           sum(expenses) AS expenses, sum(bought_eggs) AS bought_eggs,
           sum(CASE c.supply_kind WHEN 'feed' THEN supplies + expenses ELSE 0 END) AS feed
    FROM (
        SELECT {_MONTH}, category_id, flock_id, 0 AS supplies, cost_minor AS expenses,
               CASE WHEN bought_eggs THEN cost_minor ELSE 0 END AS bought_eggs
        FROM (SELECT *, counts_on AS day FROM expense_parts) p WHERE farm_id = :farm AND day {_DAYS}
        UNION ALL
        SELECT month, l.category_id, flock_id, cost_minor, 0, 0
        FROM (SELECT {_MONTH}, lot_id, {_FLOCK}, sum(cost_minor) AS cost_minor
              FROM (SELECT *, counts_on AS day FROM supply_draws) d
              WHERE farm_id = :farm AND day {_DAYS} GROUP BY 1, 2, 3) by_lot
        JOIN expense_lines l ON l.farm_id = :farm AND l.id = lot_id) costs
    JOIN expense_categories c ON c.farm_id = :farm AND c.id = category_id
    GROUP BY 1, 2, 3
"""
_EGGS = f"""
    SELECT {_MONTH}, {_FLOCK}, sum(total_eggs) AS eggs
    FROM (SELECT *, entry_date AS day FROM daily_entries) e
    WHERE farm_id = :farm AND status = 'submitted' AND day {_DAYS} GROUP BY 1, 2
"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sum:
    """Amounts are in minor units. `bought_eggs` and `feed` are parts of the costs above them."""

    month: date | None
    category_id: UUID | None = None
    flock_id: UUID | None = None
    sales: int = 0
    write_offs: int = 0
    supplies_used: int = 0
    expenses: int = 0
    bought_eggs: int = 0
    feed: int = 0
    eggs: int = 0

    @property
    def costs(self) -> int:
        return self.write_offs + self.supplies_used + self.expenses


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, Decimal) else value


async def read(tx: Tx, period: Period, group_by: str) -> list[Sum]:
    dates = {
        "previous_from": period.previous().date_from,
        "date_from": period.date_from,
        "date_to": period.date_to,
    }
    return [
        Sum(**{name: _whole(value) for name, value in row.items()})
        for query in (_SALES, _COSTS, _EGGS)
        for row in await tx.all(query, group_by=group_by, **dates)
    ]
