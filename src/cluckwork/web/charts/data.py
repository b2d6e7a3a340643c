"""What a chart shows, with no word on how it is drawn. The pages and the chat share these."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from cluckwork.core.money import Money

Value = Money | Decimal | float | int | None  # None is a missing figure, which is not zero.
Place = date | str


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    values: Sequence[Value]  # One for each of the chart's places.
    shape: Literal["bars", "line", "dashes"] = "bars"  # Dashes suit a standard or a forecast.


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    """Dates run from left to right. Bars by label lie flat, which leaves room for names."""

    title: str
    heading: str  # What the places are, such as "Week from".
    measure: Literal["money", "rate", "number"]  # A rate of 0.9 is shown as 90%.
    places: Sequence[Place]
    series: Sequence[Series]
    unfinished: bool = False  # The last place is a period that is not over.

    def __post_init__(self) -> None:
        if any(len(each.values) != len(self.places) for each in self.series):
            raise ValueError(f"Each series of {self.title!r} needs one value for each place.")
