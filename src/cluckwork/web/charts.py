"""Where a chart's marks go. Places are percentages, so it fits any width and its text stays put."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from cluckwork.commerce.receivables.summary import SalesSummary
from cluckwork.core.context import Farm
from cluckwork.core.money import Money
from cluckwork.production.report import Figures, Production
from cluckwork.web import formats

_Datum = tuple[date, Decimal | None, str]


@dataclass(frozen=True, slots=True)
class Mark:
    day: date
    text: str
    x: float
    y: float | None  # From the top. A day with no figure has none, and leaves a gap.


@dataclass(frozen=True, slots=True)
class Chart:
    marks: list[Mark]
    rules: list[tuple[float, str]]


def laying(farm: Farm, production: Production) -> Chart:
    data: list[_Datum] = [
        (each.date_from, None, "No entry")
        if each.hen_day_rate is None
        else (
            each.date_from,
            Decimal(str(each.hen_day_rate)) * 100,
            formats.percent(farm, each.hen_day_rate),
        )
        for each in production.items
        if isinstance(each, Figures)
    ]
    rates = [rate for _, rate, _ in data if rate is not None] or [Decimal(0)]
    # A line may start above zero, but always spans enough that a wobble does not look like a fall.
    ticks = _ticks(max(Decimal(0), min(rates) - 10), max(*rates, Decimal(10)))
    return _chart(data, ticks, [f"{formats.number(farm, tick)}%" for tick in ticks])


def weekly_sales(farm: Farm, summary: SalesSummary) -> Chart:
    """The summary starts on a Monday, and leaves out the weeks in which nothing was sold."""
    first, last = summary.totals.date_from, summary.totals.date_to
    sold = {group.date_from: group.sales for group in summary.items}
    data: list[_Datum] = []
    for days in range(0, (last - first).days + 1, 7):
        week = first + timedelta(days)
        sales = sold.get(week) or farm.currency.money(0)
        data.append((week, formats.exact(sales), formats.money(farm, sales)))
    ticks = _ticks(Decimal(0), max(Decimal(4), *(value or Decimal(0) for _, value, _ in data)))
    labels = [formats.money(farm, Money(f"{tick:.0f}", farm.currency.code)) for tick in ticks]
    return _chart(data, ticks, labels)


def _ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """A few round numbers, from `low` or below to `high` or above."""
    least = (high - low) / 4
    power = Decimal(10) ** least.adjusted()
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _chart(data: Sequence[_Datum], ticks: list[Decimal], labels: list[str]) -> Chart:
    def down(value: Decimal) -> float:
        return round(float((ticks[-1] - value) / (ticks[-1] - ticks[0])) * 100, 2)

    marks = [
        Mark(day, text, round((n + 0.5) * 100 / len(data), 2), None if y is None else down(y))
        for n, (day, y, text) in enumerate(data)
    ]
    return Chart(marks, [(down(tick), label) for tick, label in zip(ticks, labels, strict=True)])
