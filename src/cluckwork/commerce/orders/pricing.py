"""Pricing lines: by the customer and the date, and keeping what a draft's lines already had."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, cast
from uuid import UUID

from cluckwork.commerce import prices
from cluckwork.commerce.amounts import Number, Rate, calculate
from cluckwork.commerce.orders.lines import MAX_LINES, Line, NewLine, NewLines, SoldLine
from cluckwork.commerce.orders.views import Fields
from cluckwork.commerce.products import products
from cluckwork.core import holds
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref
from cluckwork.core.messages import FieldName, Message, msg
from cluckwork.core.money import within_range
from cluckwork.core.text import same_unit
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks
from cluckwork.production.units import units

__all__ = ["MAX_LINES", "Line", "NewLine", "NewLines"]


@dataclass(frozen=True, slots=True)
class Terms:
    """What decides a line's usual price and its tax, besides its product."""

    customer_id: UUID | None
    day: date
    tax_exempt: bool = False

    @classmethod
    def of(cls, customer: Row | None, day: date) -> "Terms":
        return (
            cls(customer["id"], day, bool(customer["tax_exempt"])) if customer else cls(None, day)
        )

    def rate_for(self, product: Fields) -> Rate | None:
        if self.tax_exempt or not product["tax_rate_id"]:
            return None
        return Rate(product["tax_rate_id"], product["tax_percent"])


def scaled(price_minor: int, numerator: int, denominator: int) -> int:
    """Rounds up, so that no egg is free and no discount exceeds the one asked for."""
    return -(-price_minor * numerator // denominator)


def discounted(price_minor: int, percent: Decimal | None) -> int:
    return scaled(price_minor, 10_000 - int((percent or 0) * 100), 10_000)


def line_of(
    product: Fields,
    quantity: Number,
    unit: Fields | None = None,
    price_minor: Number | None = None,
    discount_percent: Decimal | None = None,
) -> Line:
    """Freeze a product in a line, with no tax. With no price, it is the list price less any
    discount."""
    unit_name, eggs, listed = product["unit"], product["eggs_per_unit"], product["price_minor"]
    if unit:
        if eggs is None:
            raise _wrong_unit(product)
        listed = listed and within_range(scaled(listed, unit["eggs"], eggs), "unit_price")
        unit_name, eggs = unit["name"], unit["eggs"]
    if price_minor is None:
        if listed is None:
            raise Invalid(
                "price_required",
                msg('"{product}" has no list price. Give its price.', product=product["name"]),
            )
        price_minor = discounted(listed, discount_percent)
    return Line(
        product_id=product["id"],
        product=product["name"],
        grade_id=product["grade_id"],
        quantity=quantity,
        unit=unit_name,
        eggs_per_unit=eggs,
        list_price_minor=listed,
        unit_price_minor=price_minor,
    )


async def price(
    tx: Tx,
    lines: Sequence[NewLine],
    terms: Terms,
    discount_percent: Decimal | None = None,
    earlier: Sequence[Line] = (),
) -> list[Line]:
    """A line with the product and unit of an `earlier` one keeps all that that one froze."""
    found = await priced_products(tx, [line.product for line in lines], terms)
    unmatched, priced = list(earlier), []
    for position, (line, product) in enumerate(zip(lines, found, strict=True)):
        unit = await _unit(tx, product, line.unit)
        given = tx.minor_units_or_none(line.unit_price, f"lines.{position}.unit_price")
        kept = _match(unmatched, product["id"], unit["name"] if unit else product["unit"], line)
        if kept:
            unit_price = kept.unit_price_minor if given is None else given
            made = replace(kept, quantity=line.quantity, unit_price_minor=unit_price)
        else:
            products.refuse_archived(cast(Row, product))
            unit = unit and units.refuse_archived(unit)
            made = line_of(product, line.quantity, unit, given, discount_percent)
            made = replace(made, rate=terms.rate_for(product))
        made = replace(made, flock_id=await _flock_id(tx, line))
        _check_counted(made, position)
        if not kept or made.unit_price_minor != kept.unit_price_minor:
            before = int(kept.unit_price_minor) if kept else None
            hold_price(tx, made, made.list_price_minor or before)
        priced.append(made)
    return priced


async def priced_products(tx: Tx, refs: Sequence[Ref], terms: Terms) -> list[dict[str, Any]]:
    """Each product, with the price that these terms give it as its `price_minor`."""
    rows = {ref: await products.find(tx, ref) for ref in dict.fromkeys(refs)}
    wanted = [(rows[ref]["id"], terms.customer_id, terms.day) for ref in refs]
    applied = await prices.on(tx, wanted)
    return [
        dict(rows[ref]) | {"price_minor": each.price_minor}
        for ref, each in zip(refs, applied, strict=True)
    ]


def usual_price(product: Fields, line: Line) -> int | None:
    """The product's price, for one of the unit that the line was sold in."""
    listed: int | None = product["price_minor"]
    if listed is None or line.unit == product["unit"]:
        return listed
    if line.eggs_per_unit and product["eggs_per_unit"]:
        return scaled(listed, line.eggs_per_unit, product["eggs_per_unit"])
    return None


async def for_customer(tx: Tx, lines: Sequence[Line], before: Terms, after: Terms) -> list[Line]:
    """An order's lines once it is another customer's, whose tax and own prices then apply."""
    moved = list(lines)
    ids = {at: line.product_id for at, line in enumerate(lines) if line.product_id}
    refs: list[Ref] = list(ids.values())
    old, new = await priced_products(tx, refs, before), await priced_products(tx, refs, after)
    for at, was, product in zip(ids, old, new, strict=True):
        line = lines[at]
        if (before.tax_exempt or after.tax_exempt) and not line.stated:
            line = replace(line, rate=after.rate_for(product))
        if was["price_minor"] != product["price_minor"]:
            usual = usual_price(product, line)
            if usual is not None and line.unit_price_minor == line.list_price_minor:
                line = replace(line, unit_price_minor=usual)
            line = replace(line, list_price_minor=usual)
        moved[at] = line
    return moved


def hold_price(tx: Tx, line: Line, usual_minor: int | None) -> None:
    if usual_minor and holds.far_from(int(line.unit_price_minor), usual_minor):
        tx.hold(
            msg(
                '"{product}" is priced at {price}, and is usually {usual}.',
                product=line.product,
                price=tx.money(int(line.unit_price_minor)),
                usual=tx.money(usual_minor),
            )
        )


def _match(earlier: list[Line], product_id: UUID, unit: str | None, line: NewLine) -> Line | None:
    """Take the earlier line that this one is. Of several, the one with its quantity comes first."""
    alike = [each for each in earlier if (each.product_id, each.unit) == (product_id, unit)]
    if not alike:
        return None
    kept = next((each for each in alike if each.quantity == line.quantity), alike[0])
    earlier.remove(kept)
    return kept


async def _unit(tx: Tx, product: Fields, ref: Ref | None) -> Row | None:
    """The unit of eggs that was asked for. Goods with a unit of their own take only that one."""
    if ref is None:
        return None
    if product["eggs_per_unit"]:
        return await units.find_spoken(tx, ref)
    if not (product["unit"] and same_unit(product["unit"], str(ref))):
        raise _wrong_unit(product)
    return None


def _wrong_unit(product: Fields) -> Invalid:
    # Advice to drop the unit would turn 500 kg into 500 tonnes, or 2 trays into 2 eggs.
    if product["unit"]:
        text = msg(
            '"{product}" is sold by the {unit}. Convert the quantity and any price to that.',
            product=product["name"],
            unit=product["unit"],
        )
    else:
        text = msg(
            '"{product}" has no unit, so this quantity cannot be converted. Check the product, or '
            "have an owner or manager set the unit that its price is for.",
            product=product["name"],
        )
    return Invalid("no_unit", text)


async def _flock_id(tx: Tx, line: NewLine) -> UUID | None:
    ref = line.flock if isinstance(line, SoldLine) else None
    return (await flocks.find_active(tx, ref))["id"] if ref else None


def _check_counted(line: Line, position: int) -> None:
    def wrong(name: str, problem: Message) -> Invalid:
        field = f"lines.{position}.{name}"
        text = msg("{field}: {problem}.", field=FieldName(field), problem=problem)
        return Invalid("invalid_input", text, errors=[{"field": field, "message": str(problem)}])

    if line.flock_id and line.eggs_per_unit:
        raise wrong("flock", msg("is for selling birds, and this product is eggs"))
    if line.flock_id and line.quantity % 1:
        raise wrong("quantity", msg("must be the whole number of birds"))
    if line.grade_id and line.quantity % 1:
        raise wrong("quantity", msg("must be whole for eggs; count a part in a smaller unit"))


def total_of(lines: Sequence[Line]) -> int:
    return within_range(calculate(lines).total_minor, "total")
