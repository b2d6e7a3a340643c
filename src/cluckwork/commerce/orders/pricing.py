"""Order lines: what they freeze, what they cost, and when that is a discount."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.products import products
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Quantity, Ref
from cluckwork.core.money import Amount, within_range
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.units import units

MAX_LINES = 200


class NewLine(Input):
    product: Ref = Field(validation_alias="product_id", description="Name or id.")
    quantity: Quantity = Field(description="Whole units.")
    unit: Ref | None = Field(None, description="Such as `tray`. Default: the product's unit.")
    unit_price: Amount | None = Field(None, description="For one unit, if not the usual price.")


NewLines = Annotated[list[NewLine], Field(min_length=1, max_length=MAX_LINES)]


@dataclass(frozen=True, slots=True)
class Line:
    """A line as it is stored."""

    product_id: UUID | None
    product: str
    grade_id: UUID | None
    quantity: int
    unit: str | None
    eggs_per_unit: int | None
    list_price_minor: int | None
    unit_price_minor: int

    @property
    def eggs(self) -> int:
        return self.quantity * (self.eggs_per_unit or 0)

    def cheaper_by_over(self, percent: Decimal | int) -> bool:
        listed = self.list_price_minor or 0
        return (listed - self.unit_price_minor) * 100 > listed * percent


def scaled(price_minor: int, numerator: int, denominator: int) -> int:
    """Rounds up, so that no egg is free and no discount exceeds the one asked for."""
    return -(-price_minor * numerator // denominator)


def line_of(
    product: Row,
    quantity: int,
    unit: Row | None = None,
    price_minor: int | None = None,
    discount_percent: Decimal | None = None,
) -> Line:
    """Freeze a product in a line. With no price, it is the list price less any discount."""
    unit_name, eggs, listed = product["unit"], product["eggs_per_unit"], product["price_minor"]
    if unit:
        if eggs is None:
            raise Invalid("no_unit", f'"{product["name"]}" has no unit. Leave `unit` out.')
        listed = listed and within_range(scaled(listed, unit["eggs"], eggs), "The list price")
        unit_name, eggs = unit["name"], unit["eggs"]
    if price_minor is None:
        if listed is None:
            raise Invalid(
                "price_required", f'"{product["name"]}" has no list price. Give a unit_price.'
            )
        price_minor = scaled(listed, 10_000 - int((discount_percent or 0) * 100), 10_000)
    return Line(
        product["id"],
        product["name"],
        product["grade_id"],
        quantity,
        unit_name,
        eggs,
        listed,
        price_minor,
    )


async def price(
    tx: Tx, lines: Sequence[NewLine], discount_percent: Decimal | None = None
) -> list[Line]:
    return [
        line_of(
            await products.find_active(tx, line.product),
            line.quantity,
            await units.find_active(tx, line.unit) if line.unit else None,
            tx.minor_units_or_none(line.unit_price, f"lines.{position}.unit_price"),
            discount_percent,
        )
        for position, line in enumerate(lines)
    ]


def total_of(lines: Iterable[Line]) -> int:
    return within_range(sum(line.quantity * line.unit_price_minor for line in lines), "The total")


def eggs_by_grade(lines: Iterable[Line]) -> dict[UUID, int]:
    eggs: Counter[UUID] = Counter()
    for line in lines:
        if line.grade_id:
            eggs[line.grade_id] += line.eggs
    return eggs
