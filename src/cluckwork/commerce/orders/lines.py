"""An order's line: how it is asked for, what it freezes, and when its price is a discount."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from cluckwork.commerce import amounts
from cluckwork.commerce.amounts import Amounts, Number, Rate
from cluckwork.core.inputs import MAX_COUNT, Input, Ref
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.db.connection import Row

# What Cluckwork itself calls an imported line that has no product.
NO_PRODUCT = "Invoice amount"
EXTRAS = ("Shipping", "Adjustment")

MAX_LINES = 200
QUANTITY_PLACES = 3


def plain(number: Number) -> int | float:
    """A quantity as JSON shows it. A float holds three decimals of any allowed quantity."""
    whole = int(number)
    return whole if whole == number else float(number)


def _quantity(value: Any) -> Decimal:
    try:
        number = Decimal(str(value)) if isinstance(value, str | int | float | Decimal) else None
    except InvalidOperation:
        number = None
    if number is None or not number.is_finite() or not 0 < number <= MAX_COUNT:
        raise ValueError(msg("must be a number above zero, and at most {most}", most=MAX_COUNT))
    if number != round(number, QUANTITY_PLACES):
        raise ValueError(msg("must have at most {most} decimals", most=QUANTITY_PLACES))
    return Decimal(str(plain(number)))


LineQuantity = Annotated[
    Decimal, PlainValidator(_quantity), PlainSerializer(plain), WithJsonSchema({"type": "number"})
]


class NewLine(Input):
    product: Ref = Field(validation_alias="product_id", description="Name or id.")
    quantity: LineQuantity = Field(description="Whole for eggs.")
    unit: Ref | None = Field(None, description="Default: the product's.")
    unit_price: Amount | None = Field(None, description="For one unit, if not the usual price.")


class SoldLine(NewLine):
    flock: Ref | None = Field(None, validation_alias="flock_id", description="Of birds sold.")


NewLines = Annotated[list[NewLine], Field(min_length=1, max_length=MAX_LINES)]
SoldLines = Annotated[list[SoldLine], Field(min_length=1, max_length=MAX_LINES)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """A line before its amounts are worked out. Only an imported one may have no product."""

    product_id: UUID | None = None
    product: str
    grade_id: UUID | None = None
    quantity: Number
    unit: str | None = None
    eggs_per_unit: int | None = None
    list_price_minor: int | None = None  # What this customer would usually have paid.
    unit_price_minor: Number
    flock_id: UUID | None = None  # That the birds sold come out of.
    rate: Rate | None = None
    stated: Amounts | None = None  # By another program's invoice, and kept as they are.

    @property
    def eggs(self) -> int | None:
        return self.eggs_per_unit and amounts.extended(self.quantity, self.eggs_per_unit)

    def cheaper_by_over(self, percent: Decimal | int) -> bool:
        listed = self.list_price_minor or 0
        return (listed - self.unit_price_minor) * 100 > listed * percent


def stored_line(row: Row) -> Line:
    percent = row["tax_percent"]
    return Line(
        product_id=row["product_id"],
        product=row["product"],
        grade_id=row["grade_id"],
        flock_id=row["flock_id"],
        quantity=row["quantity"],
        unit=row["unit"],
        eggs_per_unit=row["eggs_per_unit"],
        list_price_minor=row["list_price_minor"],
        unit_price_minor=row["unit_price_minor"],
        rate=None if percent is None else Rate(row["tax_rate_id"], percent),
        stated=Amounts(row["net_minor"], row["tax_minor"]) if row["stated"] else None,
    )


def eggs_by_grade(lines: Iterable[Line]) -> dict[UUID, int]:
    eggs: Counter[UUID] = Counter()
    for line in lines:
        if line.grade_id and line.eggs:
            eggs[line.grade_id] += line.eggs
    return eggs


def birds_by_flock(lines: Iterable[Line]) -> dict[UUID, int]:
    birds: Counter[UUID] = Counter()
    for line in lines:
        if line.flock_id:
            birds[line.flock_id] += int(line.quantity)
    return birds
