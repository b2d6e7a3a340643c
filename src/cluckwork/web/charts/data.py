"""What a chart shows, with no word on how it is drawn. The pages and the chat share these."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from cluckwork.core.messages import Message
from cluckwork.core.money import Money

Value = Money | Decimal | float | int | None  # None is a missing figure, which is not zero.
Words = Message | str  # Our own words, or a name that someone typed.
Place = date | int | Words


@dataclass(frozen=True, slots=True)
class Series:
    name: Words
    values: Sequence[Value]  # One for each of the chart's places.
    shape: Literal["bars", "line", "dashes"] = "bars"  # Dashes suit a standard or a forecast.


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    """Dates run from left to right. Bars by label lie flat, which leaves room for names."""

    title: Words
    heading: Words  # What the places are, such as "Week from".
    measure: Literal["money", "rate", "number"]  # A rate of 0.9 is shown as 90%.
    places: Sequence[Place]
    series: Sequence[Series]
    unfinished: bool = False  # The last place is a period that is not over.

    def __post_init__(self) -> None:
        if any(len(each.values) != len(self.places) for each in self.series):
            raise ValueError(f"Each series of '{self.title}' needs one value for each place.")


@dataclass(frozen=True, slots=True)
class Figure:
    label: Words
    value: Value | Words  # A float is a rate.
    bad: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Panel:
    """What the chat shows of one result. It may hold nothing that the tool's reply could not."""

    title: Words
    subtitle: Words | None = None
    figures: Sequence[Figure] = ()
    points: Sequence[Words] = ()  # Sentences, as a list.
    charts: Sequence[Chart] = ()
    partial: bool = False  # The charts leave out some rows.
