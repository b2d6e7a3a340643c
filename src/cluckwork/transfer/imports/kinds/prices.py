"""Dated prices: a product's list price, or one customer's own."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import TypeAdapter

from cluckwork.commerce import prices
from cluckwork.commerce.products import hold_list_price, products
from cluckwork.core.errors import Conflict
from cluckwork.core.inputs import Day, Name
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports import keys, reconciling
from cluckwork.transfer.imports.accounts import Customers
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.problems import Unique, blaming, needed
from cluckwork.transfer.words import usual

_STORED = """
    SELECT product_id, customer_id, date_from, price_minor FROM prices
    WHERE farm_id = :farm AND product_id = ANY(:ids)
"""
_PRICE = TypeAdapter(prices.Price)

Slot = tuple[UUID, UUID | None, date]


@dataclass(slots=True)
class PriceRow(BookRow):
    product_id: Name | None = column(Holds.CODE, usual("product_id"))
    product: Name | None = column(
        Holds.TEXT, usual("product", "name"), required=True, unless="product_id"
    )
    customer_id: Name | None = column(Holds.CODE, usual("customer_id"))
    customer: Name | None = column(Holds.TEXT, usual("customer"))
    date_from: Day | None = column(Holds.DATE, usual("date_from", "date"))
    price: Amount | None = column(
        Holds.MONEY, f"new price, price, {usual('unit_price')}", required=True
    )
    currency: Name | None = column(Holds.TEXT, usual("currency"))


def _slot(price: prices.Price) -> Slot:
    return price.product_id, price.customer_id, price.date_from


async def _stored(tx: Tx, product_ids: set[UUID]) -> dict[Slot, prices.Price]:
    found = (prices.Price(*row) for row in await tx.all(_STORED, ids=list(product_ids)))
    return {_slot(price): price for price in found}


async def _run(job: Job[PriceRow]) -> None:
    tx, rows = job.tx, job.live_rows()
    reconciling.refuse_unread(reconciling.may_be_money(job, "hints_at_charge", by_looks=False))
    goods, buyers = Directory(job, products), Customers(job)
    await goods.load(Mention(row.product_id, row.product) for row in rows)
    await buyers.load(Mention(row.customer_id, row.customer) for row in rows)
    slots, wanted = Unique("product", msg("product, customer and first day")), []
    for row in rows:
        with job.problems.caught(row.line, "price"):
            wanted.append((row, price := await _price_of(job, row, goods, buyers)))
            slots.check(row.line, _slot(price))
    await products.lock_together(tx, sorted(goods.rows), renaming=False)
    stored = await _stored(tx, set(goods.rows))
    async for batch in job.batches(wanted):
        applied, new = await prices.on(tx, [_slot(price) for _, price in batch]), []
        for (row, price), before in zip(batch, applied, strict=True):
            old, name = stored.get(_slot(price)), goods.rows[price.product_id]["name"]
            # A row with no date is of today, which is another day when the file comes again.
            in_force = before.price_minor == price.price_minor and before.own == bool(
                price.customer_id
            )
            if job.seen_before or old == price or (in_force and not row.date_from):
                job.summary.unchanged += 1
                continue
            new.append(price)
            with job.listing_holds(row.line):
                hold_list_price(tx, name, price.price_minor, before.price_minor)
            was, now = tx.money_or_none(before.price_minor), tx.money_or_none(price.price_minor)
            tx.audit(
                "product",
                price.product_id,
                "priced",
                {"price": was},
                {"price": now, "date_from": price.date_from, "customer_id": price.customer_id},
            )
            job.journal.add("price", price.product_id, detail={"new": price, "old": old})
            if old:
                job.summary.updated += 1
                job.changed(row.line, name, "price", was, now)
            else:
                job.summary.created += 1
                buyer = buyers.rows[price.customer_id]["name"] if price.customer_id else None
                job.show(
                    row.line, product=name, customer=buyer, date_from=price.date_from, price=now
                )
        await prices.store(tx, new)


async def _price_of(
    job: Job[PriceRow], row: PriceRow, goods: Directory, buyers: Customers
) -> prices.Price:
    product, buyer = Mention(row.product_id, row.product), Mention(row.customer_id, row.customer)
    if not any(product):
        raise needed("product")
    # In an export, a customer's empty price is where their own price ends.
    if row.price is None and not keys.record_id(row.customer_id):
        raise needed("price")
    with blaming("product"):
        product_id = (await goods.require(product))["id"]
    with blaming("customer"):
        customer_id = (await buyers.require(buyer))["id"] if any(buyer) else None
    return prices.Price(
        product_id=product_id,
        customer_id=customer_id,
        date_from=row.date_from or job.options.as_of or job.tx.today,
        price_minor=job.tx.minor_units_or_none(row.price, "price"),
    )


async def _undo(tx: Tx, done: Done) -> None:
    """Orders keep the prices that they were sold at, so none depends on these."""
    details = [detail for _, detail in await done.entries("price", "created")]
    added = [_PRICE.validate_python(detail["new"]) for detail in details]
    stored = await _stored(tx, {price.product_id for price in added})
    if any(stored.get(_slot(price), price) != price for price in added):
        raise Conflict("in_use", msg("A price from that import has been changed again since."))
    await prices.remove(tx, added)
    await prices.store(tx, [_PRICE.validate_python(d["old"]) for d in details if d["old"]])


PRICES = Importer(
    name="prices", title=msg("Prices"), rank=30, row_type=PriceRow, run=_run, undo=_undo
)
