"""Returnable crates. A customer's count is the sum over their confirmed orders' deliveries."""

from dataclasses import dataclass
from uuid import UUID

from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, from_row

CHANGE = "d.crates_out - d.crates_back + d.crates_adjusted"

_HELD = "SELECT crates FROM crate_counts WHERE farm_id = :farm AND customer_id = :customer"
_COUNT = f"""
    INSERT INTO crate_counts AS k (farm_id, customer_id, crates)
    SELECT :farm, :customer, ({CHANGE}) * :sign FROM deliveries d
    WHERE d.farm_id = :farm AND d.order_id = :order AND {CHANGE} <> 0
    ON CONFLICT (farm_id, customer_id) DO UPDATE SET crates = k.crates + excluded.crates
"""
_HOLDERS = Listing(
    "crates",
    """SELECT k.customer_id, c.name AS customer, c.name_key, k.crates
       FROM crate_counts k JOIN customers c ON c.farm_id = :farm AND c.id = k.customer_id
       WHERE k.farm_id = :farm AND k.crates <> 0""",
    {"c.name_key": str, "k.customer_id": UUID},
)


@dataclass(slots=True)
class CratesHeld:
    customer_id: Id
    customer: str
    crates: int  # Below zero when more came back than were recorded as going out.


async def held_by(tx: Tx, customer_id: UUID) -> int:
    return await tx.value(_HELD, customer=customer_id) or 0


async def count(tx: Tx, order_id: UUID, customer_id: UUID, sign: int = 1) -> None:
    """Add the order's crates, if it had any, to a locked customer's. `sign` -1 takes them back."""
    await tx.execute(_COUNT, order=order_id, customer=customer_id, sign=sign)


@reads
async def page(tx: Tx, query: PageQuery) -> Page[CratesHeld]:
    return await _HOLDERS.page(tx, query, lambda _, row: from_row(CratesHeld, row))
