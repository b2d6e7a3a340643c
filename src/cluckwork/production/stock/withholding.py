"""The withheld-eggs rule: what a flock lays on any day of a standing withdrawal is never sold."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.production.stock import ledger


def under_withdrawal(flock_id: str, laid_on: str) -> str:
    """The rule as SQL, over two expressions."""
    return f"""EXISTS (
        SELECT FROM withdrawals w
        WHERE w.farm_id = :farm AND w.flock_id = {flock_id} AND w.status = 'recorded'
          AND {laid_on} BETWEEN w.date_from AND w.date_to)"""


# Empty lots count too, since a voided order may fill them again.
_WRONGLY_MARKED = f"""
    SELECT l.id, l.grade_id, l.withheld, l.quantity FROM egg_lots l
    WHERE l.farm_id = :farm AND l.flock_id = :flock AND l.laid_on BETWEEN :date_from AND :date_to
      AND l.withheld <> {under_withdrawal("l.flock_id", "l.laid_on")}
"""


@dataclass(frozen=True, slots=True)
class Marked:
    withheld: int
    released: int


async def mark_lots(tx: Tx, flock_id: UUID, date_from: date, date_to: date) -> Marked:
    """Withhold or release a locked flock's lots to match its withdrawals. Counts their eggs."""
    days = {"flock": flock_id, "date_from": date_from, "date_to": date_to}
    await ledger.lock_grades(tx, (lot["grade_id"] for lot in await tx.all(_WRONGLY_MARKED, **days)))
    # Read again, since an order may have drawn on them while we waited.
    lots = [ledger.Holding(*row) for row in await tx.all(_WRONGLY_MARKED, **days)]
    await ledger.switch_withheld(tx, lots)
    return Marked(
        withheld=sum(lot.eggs for lot in lots if not lot.withheld),
        released=sum(lot.eggs for lot in lots if lot.withheld),
    )
