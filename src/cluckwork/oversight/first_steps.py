"""How far a new farm has got with setting up its books."""

from dataclasses import dataclass

from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx

_FOUND = """
    SELECT EXISTS (SELECT FROM flocks WHERE farm_id = :farm) AS flock,
           EXISTS (SELECT FROM products WHERE farm_id = :farm) AS product,
           EXISTS (SELECT FROM customers WHERE farm_id = :farm) AS customer,
           EXISTS (SELECT FROM egg_lots WHERE farm_id = :farm) AS eggs,
           EXISTS (SELECT FROM daily_entries WHERE farm_id = :farm) AS entry,
           EXISTS (SELECT FROM orders WHERE farm_id = :farm) AS "order"
"""


@dataclass(slots=True, kw_only=True)
class Steps:
    flock: bool
    product: bool
    customer: bool
    eggs: bool
    entry: bool
    order: bool

    @property
    def can_sell(self) -> bool:
        """Imported history brings no stock, so it does not make a farm ready."""
        return self.product and self.eggs


@reads
async def read(tx: Tx) -> Steps:
    return Steps(**await tx.one(_FOUND))
