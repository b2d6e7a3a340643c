"""Setting and listing dated prices: the list's, and each customer's own."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.commerce import prices
from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.commerce.deliveries import drafting
from cluckwork.commerce.products import hold_list_price, products
from cluckwork.core import holds
from cluckwork.core.access import ADMIN_ONLY, SALES_FLOW
from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.inputs import EARLIEST, Day, Input, Ref
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.money import Amount, Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.upserts import MAX_BATCH
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

_LATER = """
    SELECT min(date_from) FROM prices
    WHERE farm_id = :farm AND product_id = p.product_id AND date_from > p.date_from AND
"""
_REPLACED_ON = f"""
    CASE WHEN p.customer_id IS NULL THEN ({_LATER} customer_id IS NULL)
         ELSE ({_LATER} customer_id = p.customer_id) END
"""
_EVERY_PRICE = f"""(
    SELECT farm_id, id, product_id, customer_id, date_from, price_minor FROM prices
    UNION ALL
    SELECT farm_id, id, id, NULL, DATE '{EARLIEST}', price_minor FROM products
    WHERE price_minor IS NOT NULL)
"""
_IN_FORCE = f"""
    (p.product_id, coalesce(p.customer_id, p.product_id), p.date_from) IN (
        SELECT product_id, coalesce(customer_id, product_id), max(date_from) FROM {_EVERY_PRICE} e
        WHERE farm_id = :farm AND date_from <= :day GROUP BY product_id, customer_id)
"""
_PRICES = f"""
    SELECT p.*, {_REPLACED_ON} AS replaced_on,
           (SELECT name FROM products WHERE farm_id = :farm AND id = p.product_id) AS product,
           (SELECT coalesce(r.own_unit, u.name) FROM products r
            LEFT JOIN units u ON u.farm_id = :farm AND u.id = r.unit_id
            WHERE r.farm_id = :farm AND r.id = p.product_id) AS unit,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = p.customer_id) AS customer
    FROM {_EVERY_PRICE} p WHERE p.farm_id = :farm
"""
_ONE = f"""
    {_PRICES} AND p.product_id = :product AND p.date_from = :day
    AND p.customer_id IS NOT DISTINCT FROM :customer ORDER BY p.id DESC LIMIT 1
"""
_LISTING = Listing(
    "price",
    _PRICES,
    {"p.date_from": date, "p.id": UUID},
    {
        "product": "p.product_id = :product",
        "customer": "p.customer_id = :customer",
        "day": _IN_FORCE,
    },
    descending=True,
)


class NewPrice(Input):
    product: Ref = Field(validation_alias="product_id", description="Name or id.")
    price: Amount | None = Field(None, description="For one of the product's unit.")
    date_from: Day | None = Field(None, description="First day. Default today.")
    customer: Ref | None = Field(
        None, validation_alias="customer_id", description="Name or id. Default: the list price."
    )
    back_to_list: bool = Field(False, description="End the customer's own price.")
    remove: bool = Field(False, description="Delete the price of date_from.")

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        if (self.price is not None) + self.back_to_list + self.remove != 1:
            raise ValueError("give one of price, back_to_list and remove")
        if self.back_to_list and not self.customer:
            raise ValueError("back_to_list needs a customer")
        return self


class NewPrices(Input):
    items: Annotated[list[NewPrice], Field(min_length=1, max_length=MAX_BATCH)] = Field(
        description="The prices."
    )


class PriceQuery(PageQuery):
    product: Ref | None = Field(None, validation_alias="product_id", description="Name or id.")
    customer: CustomerFilter = None
    date: Day | None = Field(None, description="Only the prices in force on this day.")


@dataclass(slots=True)
class DatedPrice:
    product_id: Id
    product: str
    customer_id: Id | None  # Null for a list price.
    customer: str | None
    price: Money | None  # Null where a customer goes back to the list price.
    unit: str | None
    date_from: date | None  # Null for a product's first price, which holds for all earlier days.
    date_to: date | None


@dataclass(slots=True)
class SavedPrices:
    items: list[DatedPrice]
    removed: int


@writes("price.save")
async def save(tx: Tx, data: NewPrices) -> SavedPrices:
    """All or nothing. Orders already taken keep their prices, but for unedited standing drafts."""
    tx.require(ADMIN_ONLY, msg("set prices"))
    ids = [(await products.find_active(tx, item.product))["id"] for item in data.items]
    await products.lock_together(tx, ids, renaming=False)  # So that no unit changes meanwhile.
    done: dict[tuple[UUID, UUID | None, date], NewPrice] = {}
    for position, (item, product_id) in enumerate(zip(data.items, ids, strict=True)):
        customer = await customers.find_active(tx, item.customer) if item.customer else None
        key = (product_id, customer["id"] if customer else None, item.date_from or tx.today)
        if key in done:
            raise Invalid(
                "repeated_item",
                msg(
                    "{item}: an earlier item has the same product, customer and first day.",
                    item=FieldName(f"items.{position}"),
                ),
            )
        done[key] = item
        price_minor = tx.minor_units_or_none(item.price, f"items.{position}.price")
        await (_remove if item.remove else _set)(tx, prices.Price(*key, price_minor))
    await drafting.follow_all(tx)
    kept = [
        _show(tx, await tx.one(_ONE, product=product, customer=customer_id, day=day))
        for (product, customer_id, day), item in done.items()
        if not item.remove
    ]
    return SavedPrices(kept, removed=len(done) - len(kept))


@reads
async def page(tx: Tx, query: PriceQuery) -> Page[DatedPrice]:
    """The latest first day comes first."""
    tx.require(SALES_FLOW, msg("see customers' prices"))
    return await _LISTING.page(
        tx,
        query,
        _show,
        product=await products.filter_id(tx, query.product),
        customer=await customers.filter_id(tx, query.customer),
        day=query.date,
    )


async def _set(tx: Tx, price: prices.Price) -> None:
    (before,) = await prices.on(tx, [(price.product_id, price.customer_id, price.date_from)])
    product = await products.find(tx, price.product_id)
    hold_list_price(tx, product["name"], price.price_minor, before.price_minor)
    if price.date_from < tx.today:
        holds.happened_on(tx, price.date_from, "date_from")
    await prices.store(tx, [price])
    was = {"price": tx.money_or_none(before.price_minor)}
    _audit(tx, price, "price_set", was, _facts(tx, product, price))


async def _remove(tx: Tx, price: prices.Price) -> None:
    found = await prices.remove(tx, [price])
    if not found:
        raise NotFound(msg("price"), msg("Give the first day of one that is listed."))
    product = await products.find(tx, price.product_id)
    _audit(tx, price, "price_removed", _facts(tx, product, found[0]), None)


def _facts(tx: Tx, product: Row, price: prices.Price) -> dict[str, object]:
    amount = tx.money_or_none(price.price_minor)
    return {"product": product["name"], "price": amount, "date_from": price.date_from}


def _audit(tx: Tx, price: prices.Price, action: str, before: object, after: object) -> None:
    # Every role reads a product's history, so a customer's price goes in the customer's.
    kind = customers.kind if price.customer_id else products.kind
    tx.audit(kind.name, price.customer_id or price.product_id, action, before, after)


def _show(tx: Tx, row: Row) -> DatedPrice:
    return DatedPrice(
        product_id=row["product_id"],
        product=row["product"],
        customer_id=row["customer_id"],
        customer=row["customer"],
        price=tx.money_or_none(row["price_minor"]),
        unit=row["unit"],
        date_from=None if row["id"] == row["product_id"] else row["date_from"],
        date_to=row["replaced_on"] and row["replaced_on"] - timedelta(days=1),
    )
