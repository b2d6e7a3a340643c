"""Read a column of dates, deciding once for the whole column whether day or month is first."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache

from babel.dates import get_month_names

from cluckwork.core.messages import Remedy, msg
from cluckwork.core.text import name_key
from cluckwork.transfer.reading.cells import (
    Cell,
    UnclearColumn,
    Unreadable,
    first_ambiguous,
    proven_style,
    show,
)

MAX_LENGTH = 60
ORDERS = {"dmy": msg("day first"), "mdy": msg("month first")}
LANGUAGES = ("en", "es", "fr", "de", "pt")
SERIAL_EPOCH = date(1899, 12, 30)

_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_TIME = r"(?:t|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?$"
_ORDINAL = r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?|(?<=\d)er\b| del?(?= )"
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
        days = readings[example]
        cause = msg(
            "{cell} could be {dmy} or {mdy}, and nothing in the file settles it.",
            cell=show(example),
            **days,
        )
        remedies = (
            Remedy(msg("For {day}", day=days[name]), "date_order", name, wording)
            for name, wording in ORDERS.items()
        )
        raise UnclearColumn(example, cause, *remedies)
    order = order or "dmy"
    results: dict[Cell, date | Unreadable] = {}
    for cell, orders in readings.items():
        if order in orders:
            results[cell] = orders[order]
            continue
        wanted = msg("a date")
        if orders:
            wanted = msg("a date with the {order}, as this column is read", order=ORDERS[order])
        results[cell] = Unreadable(
            msg("{cell} is not {wanted}. Write it like 2024-01-31.", cell=show(cell), wanted=wanted)
        )
    return results


def is_date(cell: Cell) -> bool:
    return bool(_readings(cell, UTC))


def proven_order(cells: Collection[Cell], zone: tzinfo) -> str | None:
    return proven_style({cell: _readings(cell, zone) for cell in cells})


@cache
def _months() -> dict[str, int]:
    """Names and their beginnings, but for one such as "jui" that begins two French months."""
    meanings: dict[str, set[int]] = {}
    for language in LANGUAGES:
        for number, name in get_month_names("wide", locale=language).items():
            for length in (3, 4, 5, None):
                meanings.setdefault(name_key(name)[:length], set()).add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}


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
    if not (parts := _PARTS.fullmatch(_NOISE.sub("", name_key(text)))):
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
        number = int(month) if month.isdecimal() else _months().get(month, 0)
        return date(int(year), number, int(day)) if year[3:] else None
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
        cause = msg(
            "{cell} is text while the dates up to the 12th are date cells, so the spreadsheet has "
            "probably swapped their days and months. Import the file that it was made from, "
            "or make every cell of the column a date.",
            cell=show(text[0]),
        )
        raise UnclearColumn(text[0], cause)
