"""The one calculation of money: from lines to their net, their tax by rate and their total.

Nothing here reads the database, and nothing elsewhere multiplies a quantity by a price. Amounts
are whole minor units, and every step between them is exact.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Protocol
from uuid import UUID

Number = int | Decimal


@dataclass(frozen=True, slots=True)
class Rate:
    """A tax rate as a line froze it. One that an imported invoice stated has no id."""

    id: UUID | None
    percent: Decimal


@dataclass(frozen=True, slots=True)
class Amounts:
    net_minor: int
    tax_minor: int = 0

    @property
    def total_minor(self) -> int:
        return self.net_minor + self.tax_minor

    def __add__(self, other: "Amounts") -> "Amounts":
        return Amounts(self.net_minor + other.net_minor, self.tax_minor + other.tax_minor)


NOTHING = Amounts(0)


class Priced(Protocol):
    """What the calculation needs of a line."""

    @property
    def quantity(self) -> Number: ...
    @property
    def unit_price_minor(self) -> Number: ...
    @property
    def rate(self) -> Rate | None: ...
    @property
    def stated(self) -> Amounts | None: ...


@dataclass(frozen=True, slots=True)
class Charge:
    """The plainest line. Amounts `stated` by another program's invoice are kept as they are."""

    quantity: Number
    unit_price_minor: Number
    rate: Rate | None = None
    stated: Amounts | None = None


@dataclass(frozen=True, slots=True)
class Totals:
    lines: list[Amounts]
    by_rate: dict[Rate, Amounts]  # Lines with no rate are in none of these.
    net_minor: int
    tax_minor: int

    @property
    def total_minor(self) -> int:
        return self.net_minor + self.tax_minor


def calculate(lines: Sequence[Priced], tax_included: bool = False) -> Totals:
    """Tax is worked out once for each rate, on the sum of its lines, as EN 16931 has it.

    Each line then gets its share of that tax, so that the lines always add up to the totals.
    """
    results: list[Amounts] = []
    taxed: dict[Rate, list[int]] = defaultdict(list)
    for position, line in enumerate(lines):
        results.append(line.stated or Amounts(extended(line.quantity, line.unit_price_minor)))
        if line.rate and not line.stated:
            taxed[line.rate].append(position)
    for rate, positions in taxed.items():
        priced = [results[position].net_minor for position in positions]
        shares = apportion(tax_on(sum(priced), rate.percent, tax_included), priced)
        for position, amount, tax in zip(positions, priced, shares, strict=True):
            results[position] = Amounts(amount - tax if tax_included else amount, tax)

    by_rate: dict[Rate, Amounts] = {}
    for line, result in zip(lines, results, strict=True):
        if line.rate:
            by_rate[line.rate] = by_rate.get(line.rate, NOTHING) + result
    return Totals(
        lines=results,
        by_rate=by_rate,
        net_minor=sum(result.net_minor for result in results),
        tax_minor=sum(result.tax_minor for result in results),
    )


def extended(quantity: Number, unit_price_minor: Number | Fraction) -> int:
    """A line's amount, rounded half up."""
    quantity_over, quantity_under = quantity.as_integer_ratio()
    price_over, price_under = unit_price_minor.as_integer_ratio()
    return _divided(quantity_over * price_over, quantity_under * price_under)


def tax_on(amount_minor: int, percent: Decimal, included: bool = False) -> int:
    """The tax to add to an amount or, if it is `included`, the part of the amount that is tax."""
    over, under = percent.as_integer_ratio()
    return _divided(amount_minor * over, 100 * under + (over if included else 0))


def apportion(total_minor: int, weights: Sequence[int]) -> list[int]:
    """Split an amount in proportion to the weights, losing nothing.

    The minor units left by rounding down go to the largest remainders, and on a tie to the first.
    """
    whole = sum(weights)
    if not whole:
        if total_minor:
            raise ValueError("An amount cannot be split among weights that add up to nothing.")
        return [0] * len(weights)
    parts = [divmod(total_minor * weight, whole) for weight in weights]
    shares = [share for share, _ in parts]
    by_remainder = sorted(range(len(parts)), key=lambda position: -parts[position][1])
    for position in by_remainder[: total_minor - sum(shares)]:
        shares[position] += 1
    return shares


def half_up(value: Fraction) -> int:
    return _divided(value.numerator, value.denominator)


def _divided(numerator: int, denominator: int) -> int:
    """Halves round away from zero, so that a credit mirrors its charge."""
    rounded = (2 * abs(numerator) + denominator) // (2 * denominator)
    return -rounded if numerator < 0 else rounded
