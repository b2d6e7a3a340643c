"""Where a chart's marks go. Places are percentages, so it fits any width and its text stays put."""

import math
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from cluckwork.core.context import Farm
from cluckwork.core.money import Money
from cluckwork.web import formats
from cluckwork.web.charts.data import Chart, Place, Series, Value, Words

_BAR_SHARE = 0.7  # Of the room that each place has.
_WIDEST_BAR = 12
_AXIS_LABELS = 4
# A line may start above zero, but spans enough that a wobble does not look like a fall.
_ROOM_BELOW_A_RATE = Decimal("0.1")


@dataclass(frozen=True, slots=True)
class Mark:
    """`at` is its middle along the places. `level` is its value along the scale, if it has one."""

    text: str
    at: float
    level: float | None


@dataclass(frozen=True, slots=True)
class Layer:
    series: Series
    marks: list[Mark]


@dataclass(frozen=True, slots=True, kw_only=True)
class Drawing:
    chart: Chart
    flat: bool
    places: list[Words]
    layers: list[Layer]
    rules: list[tuple[float, str]]
    axis: list[tuple[float, Words]]
    zero: float
    bar_width: float


def draw(farm: Farm, chart: Chart) -> Drawing:
    bars = [at for at, each in enumerate(chart.series) if each.shape == "bars"]
    flat = len(bars) == len(chart.series) and not any(
        isinstance(p, date | int) for p in chart.places
    )
    low, high = _span(chart, from_zero=bool(bars))
    ticks = [low, high] if flat else _ticks(low, high)
    room = 100 / max(1, len(chart.places))
    bar_width = min(room * _BAR_SHARE / max(1, len(bars)), _WIDEST_BAR)

    def level(value: Decimal) -> float:
        return round(float((value - ticks[0]) / (ticks[-1] - ticks[0])) * 100, 2)

    def layer(number: int, series: Series) -> Layer:
        aside = (bars.index(number) - (len(bars) - 1) / 2) * bar_width if number in bars else 0
        marks = [
            Mark(
                text=_text(farm, chart, value),
                at=round((n + 0.5) * room + aside, 2),
                level=None if value is None else level(_exact(value)),
            )
            for n, value in enumerate(series.values)
        ]
        return Layer(series, marks)

    step = max(1, math.ceil(len(chart.places) / _AXIS_LABELS))
    labelled = range(step // 2, len(chart.places), step)
    return Drawing(
        chart=chart,
        flat=flat,
        places=[
            formats.day(farm, p) if isinstance(p, date) else _short(farm, p) for p in chart.places
        ],
        layers=[layer(number, series) for number, series in enumerate(chart.series)],
        rules=[] if flat else [(level(tick), _tick_text(farm, chart, tick)) for tick in ticks],
        axis=[(round((n + 0.5) * room, 2), _short(farm, chart.places[n])) for n in labelled],
        zero=level(Decimal(0)),
        bar_width=round(bar_width, 2),
    )


def _span(chart: Chart, from_zero: bool) -> tuple[Decimal, Decimal]:
    values = [_exact(v) for each in chart.series for v in each.values if v is not None]
    low, high = min(values, default=Decimal(0)), max(values, default=Decimal(0))
    if chart.measure != "rate":
        return min(low, Decimal(0)), max(high, Decimal(4))
    low = Decimal(0) if from_zero else max(Decimal(0), low - _ROOM_BELOW_A_RATE)
    return low, max(high, _ROOM_BELOW_A_RATE)


def _ticks(low: Decimal, high: Decimal) -> list[Decimal]:
    """A few round numbers, from `low` or below to `high` or above."""
    least = (high - low) / 4
    power = Decimal(10) ** least.adjusted()
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _exact(value: Money | Decimal | float) -> Decimal:
    return formats.exact(value) if isinstance(value, Money) else Decimal(str(value))


def _text(farm: Farm, chart: Chart, value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, Money):
        return formats.money(farm, value)
    if chart.measure == "rate":
        return formats.percent(farm, float(value))
    return formats.number(farm, _exact(value))


def _tick_text(farm: Farm, chart: Chart, tick: Decimal) -> str:
    if chart.measure == "money":
        return formats.money(farm, Money(f"{tick:.0f}", farm.currency.code))
    if chart.measure == "rate":
        return f"{formats.number(farm, tick * 100)}%"
    return formats.number(farm, tick)


def _short(farm: Farm, place: Place) -> Words:
    if isinstance(place, int):
        return str(place)
    return formats.short_day(farm, place) if isinstance(place, date) else place
