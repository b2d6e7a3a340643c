"""Taking an order's eggs out of stock, and putting them back. The caller has locked the order."""

from datetime import date
from uuid import UUID

from cluckwork.core.errors import Invalid
from cluckwork.core.transaction import Tx
from cluckwork.production.grades import grades
from cluckwork.production.stock import ledger
from cluckwork.production.stock.ledger import LotKey, Posting

# Most orders end within the first few lots, and a farm may hold thousands.
_BATCH_SIZES = (4, 32, 256, 2048)

_SELLABLE = """
    SELECT id, laid_on, quantity FROM egg_lots
    WHERE farm_id = :farm AND grade_id = :grade AND quantity > 0 AND NOT withheld
      AND laid_on <= :order_date AND (laid_on, id) > (:after_day, :after_id)
    ORDER BY laid_on, id
"""
_DRAWN = """
    SELECT l.id, l.grade_id, l.withheld, m.movement_date, m.change
    FROM stock_movements m JOIN egg_lots l ON l.farm_id = m.farm_id AND l.id = m.lot_id
    WHERE m.farm_id = :farm AND m.order_id = :order AND m.kind = 'sale'
"""


async def draw(tx: Tx, order_id: UUID, order_date: date, eggs_by_grade: dict[UUID, int]) -> None:
    """Take the oldest sellable eggs laid by the order's date: all that are asked for, or none."""
    if not eggs_by_grade:
        return
    await ledger.lock_grades(tx, eggs_by_grade)
    postings: list[Posting] = []
    found = {}
    for grade_id, needed in eggs_by_grade.items():
        taken = await _oldest(tx, grade_id, order_date, needed)
        found[grade_id] = sum(taken.values())
        postings += [
            Posting(LotKey(lot_id, grade_id, False), "sale", order_date, -eggs, order_id)
            for lot_id, eggs in taken.items()
        ]
    if found != eggs_by_grade:
        raise await _shortage(tx, order_date, eggs_by_grade, found)
    await ledger.post(tx, postings)


async def put_back(tx: Tx, order_id: UUID) -> None:
    """Return a voided order's eggs to their lots, dated like the sale, which never happened."""
    if drawn := await tx.all(_DRAWN, order=order_id):
        await ledger.lock_grades(tx, (row["grade_id"] for row in drawn))
        # Read again, since a withdrawal may have withheld a lot while we waited.
        postings = [
            Posting(LotKey(id, grade_id, withheld), "sale_voided", day, -change, order_id)
            for id, grade_id, withheld, day, change in await tx.all(_DRAWN, order=order_id)
        ]
        await ledger.post(tx, postings)


async def _oldest(tx: Tx, grade_id: UUID, order_date: date, needed: int) -> dict[UUID, int]:
    taken: dict[UUID, int] = {}
    after = {"after_day": date.min, "after_id": UUID(int=0)}
    sizes = iter(_BATCH_SIZES)
    while needed:
        size = next(sizes, _BATCH_SIZES[-1])
        lots = await tx.all(
            f"{_SELLABLE} LIMIT {size}", grade=grade_id, order_date=order_date, **after
        )
        for lot in lots:
            if needed:
                taken[lot["id"]] = min(needed, lot["quantity"])
                needed -= taken[lot["id"]]
        if len(lots) < size:
            break
        after = {"after_day": lots[-1]["laid_on"], "after_id": lots[-1]["id"]}
    return taken


async def _shortage(
    tx: Tx, order_date: date, needed: dict[UUID, int], found: dict[UUID, int]
) -> Invalid:
    shortages = [
        {
            "grade_id": id,
            "grade": (await grades.find(tx, id))["name"],
            "needed": needed[id],
            "available": found[id],
            "missing": needed[id] - found[id],
        }
        for id in needed
        if found[id] < needed[id]
    ]
    told = "; ".join(
        "{grade} is short by {missing} eggs ({needed} needed, {available} sellable)".format(**each)
        for each in shortages
    )
    return Invalid(
        "insufficient_stock",
        f"{told}. Only eggs laid by {order_date} and not withheld count. "
        "Sell fewer, submit the missing daily entries, or add opening stock.",
        shortages=shortages,
    )
