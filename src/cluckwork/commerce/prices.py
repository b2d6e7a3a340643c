"""Dated prices: which one applies on a day, and storing them.

A price is for one of the product's unit, and holds from its first day until the next one. Before
any dated list price, the product's own `price_minor` holds.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.data_sets import CURRENCY, DataSet, join
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx


def list_price_on(day: str) -> str:
    """SQL for the list price of the product `r` on a day."""
    return f"""coalesce(
        (SELECT price_minor FROM prices
         WHERE farm_id = :farm AND product_id = r.id AND customer_id IS NULL AND date_from <= {day}
         ORDER BY date_from DESC LIMIT 1),
        r.price_minor)"""


_APPLIED = f"""
    SELECT (SELECT price_minor FROM prices
            WHERE farm_id = :farm AND product_id = w.product AND customer_id = w.customer
              AND date_from <= w.day
            ORDER BY date_from DESC LIMIT 1) AS own,
           (SELECT {list_price_on("w.day")} FROM products r
            WHERE farm_id = :farm AND id = w.product) AS listed
    FROM unnest(CAST(:products AS uuid[]), CAST(:customers AS uuid[]), CAST(:days AS date[]))
         WITH ORDINALITY AS w (product, customer, day, position)
    ORDER BY w.position
"""
_STORE = """
    INSERT INTO prices (farm_id, id, product_id, customer_id, date_from, price_minor)
    VALUES (:farm, :id, :product_id, :customer_id, :date_from, :price_minor)
    ON CONFLICT {key} DO UPDATE SET price_minor = excluded.price_minor
"""
_STORE_LISTED = _STORE.format(key="(farm_id, product_id, date_from) WHERE customer_id IS NULL")
_STORE_OWN = _STORE.format(
    key="(farm_id, customer_id, product_id, date_from) WHERE customer_id IS NOT NULL"
)
_REMOVE = """
    DELETE FROM prices
    WHERE farm_id = :farm AND product_id = :product_id AND date_from = :date_from
      AND customer_id IS NOT DISTINCT FROM :customer_id
    RETURNING product_id, customer_id, date_from, price_minor
"""
_RESTART = """
    WITH forgotten AS (
        DELETE FROM prices
        WHERE farm_id = :farm AND product_id = :id AND customer_id IS NULL AND date_from <= :today)
    UPDATE products SET price_minor = :price WHERE farm_id = :farm AND id = :id
"""
_ANY = "SELECT true FROM prices WHERE farm_id = :farm AND product_id = :id AND ({}) LIMIT 1"
_MERGE = """
    WITH moved AS (
        UPDATE prices p SET customer_id = :keep
        WHERE farm_id = :farm AND customer_id = :merged AND NOT EXISTS (
            SELECT FROM prices
            WHERE farm_id = :farm AND customer_id = :keep AND product_id = p.product_id)
        RETURNING id)
    DELETE FROM prices
    WHERE farm_id = :farm AND customer_id = :merged AND id NOT IN (SELECT id FROM moved)
"""

EXPORT = DataSet(
    name="prices",
    about=msg("Dated list prices, and customers' own prices."),
    table="prices",
    columns=f"""r.product_id, p.name AS product, r.customer_id, c.name AS customer, r.date_from,
            r.price_minor, {CURRENCY}""",
    order="r.date_from, r.id",
    joins=join("products", "p", "r.product_id") + join("customers", "c", "r.customer_id"),
)


@dataclass(frozen=True, slots=True)
class Price:
    product_id: UUID
    customer_id: UUID | None  # None for a list price.
    date_from: date
    price_minor: int | None  # None ends a customer's own price.


@dataclass(frozen=True, slots=True)
class Applied:
    price_minor: int | None
    own: bool  # Whether it is the customer's, and not the list price.


async def on(tx: Tx, wanted: Sequence[tuple[UUID, UUID | None, date]]) -> list[Applied]:
    """The price of each product, for a customer or for none, on a day."""
    if not wanted:
        return []
    products, customers, days = zip(*wanted, strict=True)
    rows = await tx.all(_APPLIED, products=products, customers=customers, days=days)
    return [Applied(listed if own is None else own, own is not None) for own, listed in rows]


async def store(tx: Tx, prices: Sequence[Price]) -> None:
    """Each replaces any price of the same product, customer and first day."""
    tx.stores_money()
    rows = [asdict(price) | {"id": clock.new_id()} for price in prices]
    await tx.execute_many(_STORE_LISTED, [row for row in rows if not row["customer_id"]])
    await tx.execute_many(_STORE_OWN, [row for row in rows if row["customer_id"]])


async def remove(tx: Tx, prices: Sequence[Price]) -> list[Price]:
    """Delete the prices of these products, customers and first days, and return those found."""
    return [Price(*row) for row in await tx.all_of_many(_REMOVE, [asdict(p) for p in prices])]


async def restart(tx: Tx, product_id: UUID, price_minor: int | None) -> None:
    """Make this the list price of every day up to today."""
    await tx.execute(_RESTART, id=product_id, price=price_minor)


async def any_dated(tx: Tx, product_id: UUID) -> bool:
    return bool(await tx.value(_ANY.format("customer_id IS NULL"), id=product_id))


async def any_beside_list(tx: Tx, product_id: UUID) -> bool:
    """Whether the product has a customer's price, or one that starts after today."""
    condition = "customer_id IS NOT NULL OR date_from > :today"
    return bool(await tx.value(_ANY.format(condition), id=product_id))


async def merge(tx: Tx, keep_id: UUID, merged_id: UUID) -> None:
    """Hand a customer's prices to another, except for products that the other has prices for."""
    await tx.execute(_MERGE, keep=keep_id, merged=merged_id)
