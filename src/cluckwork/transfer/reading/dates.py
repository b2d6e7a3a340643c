"""Read a column of dates, deciding once for the whole column whether day or month is first."""

import calendar
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo

from cluckwork.transfer.reading.cells import (
    Cell,
    UnclearColumn,
    Unreadable,
    first_ambiguous,
    proven_style,
    show,
)

MAX_LENGTH = 60
ORDERS = {"dmy": "day first", "mdy": "month first"}
SERIAL_EPOCH = date(1899, 12, 30)

_MONTHS = {
    name.lower()[:length]: number
    for number, name in enumerate(calendar.month_name[1:], 1)
    for length in (3, 4, None)
}
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_TIME = r"(?:t|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?$"
_ORDINAL = r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?"
_NOISE = re.compile(f"{_WEEKDAY}|{_TIME}|{_ORDINAL}")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
_PARTS = re.compile(r"(\d{1,4}|[a-z]+)[-/., ]+(\d\d?|[a-z]+)[-/., ]+(\d{1,4})\.?")


def read_dates(
    cells: Collection[Cell], *, order: str | None, zone: tzinfo
) -> dict[Cell, date | Unreadable]:
    """Read each distinct cell. A moment with an offset falls on its date in `zone`."""
    readings = {cell: _readings(cell, zone) for cell in cells}
    _refuse_half_converted(readings)
    order = order or proven_style(readings)
    if order is None and (example := first_ambiguous(readings)):
        day_first, month_first = (readings[example][name] for name in ORDERS)
        raise UnclearColumn(
            example,
            f"could be {day_first} or {month_first}, and nothing in the column settles it. "
            "Pass --date-order dmy (day first) or --date-order mdy (month first).",
        )
    order = order or "dmy"
    results: dict[Cell, date | Unreadable] = {}
    for cell, orders in readings.items():
        wanted = f"a date with the {ORDERS[order]}, as this column is read" if orders else "a date"
        results[cell] = orders.get(order) or Unreadable(
            f"{show(cell)} is not {wanted}. Write it like 2024-01-31."
        )
    return results


def _readings(cell: Cell, zone: tzinfo) -> dict[str, date]:
    """The date that a cell means in each order in which it is one."""
    if isinstance(cell, date):
        return dict.fromkeys(ORDERS, cell)
    text = " ".join(str(cell).split())
    if len(text) > MAX_LENGTH:
        return {}
    if serial := _SERIAL.fullmatch(text):
        return dict.fromkeys(ORDERS, SERIAL_EPOCH + timedelta(days=int(serial[1])))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return dict.fromkeys(ORDERS, (moment.astimezone(zone) if moment.tzinfo else moment).date())
    if not (parts := _PARTS.fullmatch(_NOISE.sub("", text.lower()))):
        return {}
    first, second, third = parts.groups()
    if first.isalpha():
        layouts = dict.fromkeys(ORDERS, (third, first, second))
    elif len(first) == 4:
        layouts = dict.fromkeys(ORDERS, (first, second, third))
    elif second.isalpha():
        layouts = dict.fromkeys(ORDERS, (third, second, first))
    else:
        layouts = {"dmy": (third, second, first), "mdy": (third, first, second)}
    return {order: day for order, layout in layouts.items() if (day := _date(*layout))}


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year
    try:
        return date(int(year), _MONTHS.get(month) or int(month), int(day)) if year[3:] else None
    except ValueError:
        return None


def _refuse_half_converted(readings: dict[Cell, dict[str, date]]) -> None:
    """Catch a spreadsheet that opened day-first dates as month-first, or the other way round.

    It swaps day and month wherever it can, and leaves the other cells as text.
    """
    converted = [cell for cell in readings if isinstance(cell, date)]
    text = [cell for cell, orders in readings.items() if isinstance(cell, str) and orders]
    if (
        text
        and all(len(readings[cell]) == 1 for cell in text)
        and all(day.day <= 12 for day in converted)
        and any(day.day != day.month for day in converted)
    ):
        raise UnclearColumn(
            text[0],
            "is text while the dates up to the 12th are date cells, so the spreadsheet has "
            "probably swapped their days and months. Import the file that it was made from, "
            "or make every cell of the column a date.",
        )
