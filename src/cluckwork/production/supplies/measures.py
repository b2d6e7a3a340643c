"""The units in which a supply is counted: its own, its packs, and the usual weights and volumes."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, PlainSerializer, WithJsonSchema

from cluckwork.core.inputs import MAX_COUNT
from cluckwork.core.messages import msg
from cluckwork.core.money import PositiveAmount
from cluckwork.core.text import singulars

STORED_PLACES = 6

_KILOGRAMS = {
    **dict.fromkeys(["kg", "kilo", "kilogram"], Decimal(1)),
    **dict.fromkeys(["g", "gram"], Decimal("0.001")),
    **dict.fromkeys(["t", "tonne"], Decimal(1000)),  # Not "ton", which has three sizes.
    **dict.fromkeys(["lb", "pound"], Decimal("0.45359237")),
}
_LITRES = {**dict.fromkeys(["l", "litre", "liter"], Decimal(1)), "ml": Decimal("0.001")}


def _ordinary(quantity: Decimal) -> Decimal:
    if quantity > MAX_COUNT or quantity != round(quantity, 3):
        raise ValueError(msg("must be at most {most}, with at most three decimals", most=MAX_COUNT))
    return quantity


def _as_number(quantity: Decimal) -> Any:
    # A float holds the fifteen digits of a stored quantity exactly.
    return int(quantity) if quantity == int(quantity) else float(quantity)


GivenQuantity = Annotated[PositiveAmount, AfterValidator(_ordinary)]
ShownQuantity = Annotated[
    Decimal, PlainSerializer(_as_number, when_used="json"), WithJsonSchema({"type": "number"})
]


@dataclass(slots=True)
class Pack:
    name: str
    size: ShownQuantity  # In the supply's own unit.


def plain(quantity: Decimal | int) -> Decimal:
    """Without the zeros that Postgres pads it with."""
    return Decimal(f"{Decimal(quantity).normalize():f}")


def kilograms_in(unit: str) -> Decimal | None:
    return next((_KILOGRAMS[name] for name in singulars(unit) if name in _KILOGRAMS), None)


def size_of(unit: str, own: str, kg_per_unit: Decimal | None, packs: list[Pack]) -> Fraction | None:
    """How many of a supply's `own` unit make one `unit`. None if the supply has no such unit."""
    sizes: dict[str, Fraction] = {}
    if kg_per_unit:
        sizes |= {name: Fraction(kg) / Fraction(kg_per_unit) for name, kg in _KILOGRAMS.items()}
    if litres := next((_LITRES[name] for name in singulars(own) if name in _LITRES), None):
        sizes |= {name: Fraction(each) / Fraction(litres) for name, each in _LITRES.items()}
    for name, size in [*((pack.name, pack.size) for pack in packs), (own, Decimal(1))]:
        sizes |= dict.fromkeys(singulars(name), Fraction(size))
    return next((sizes[name] for name in singulars(unit) if name in sizes), None)


def converted(quantity: Decimal, size: Fraction) -> Decimal:
    millionths = round(Fraction(quantity) * size * 10**STORED_PLACES)
    return plain(Decimal(millionths).scaleb(-STORED_PLACES))
