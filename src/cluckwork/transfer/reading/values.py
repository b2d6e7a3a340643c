"""Read the distinct cells of one column as what the column holds."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, tzinfo
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cluckwork.transfer.reading.cells import Cell, Unreadable, show
from cluckwork.transfer.reading.columns import Column, Holds
from cluckwork.transfer.reading.dates import read_dates
from cluckwork.transfer.reading.numbers import read_numbers

DASHES = ("-", "\u2013", "\u2014")
SHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}

_KEPT_AS_TEXT = re.compile(r"=\"(.*)\"|'(\d+)")
_SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_PYDANTIC_SUBJECT = re.compile(r"^(Value error,|Input|String) ")
_WHOLE_WITH_POINT = re.compile(r"\d+\.0")

Read = str | int | Decimal | date | Unreadable


@dataclass(frozen=True)
class Conventions:
    """What the farm and the caller say about how to read values."""

    currency: str
    precision: int
    zone: tzinfo
    date_order: str | None = None
    decimal: str | None = None


def read_column(cells: Collection[Cell], column: Column, given: Conventions) -> dict[Cell, Any]:
    """Read the cells, then hold each value to the column's rule."""
    rule = TypeAdapter(column.rule)
    values: dict[Cell, Any] = dict(read_values(cells, column.holds, given))
    for cell, value in values.items():
        if not isinstance(value, Unreadable):
            try:
                values[cell] = rule.validate_python(value)
            except ValidationError as error:
                cause = _PYDANTIC_SUBJECT.sub("", error.errors()[0]["msg"])
                values[cell] = Unreadable(f"{show(cell)} {cause}.")
    # A column such as Paid may hold Yes and No instead of amounts.
    optional_money = column.holds is Holds.MONEY and not column.required
    if optional_money and all(str(cell).isalpha() for cell in cells):
        remedy = f"--map {column.field}= ignores the column."
        return {cell: Unreadable(f"{value.cause} {remedy}") for cell, value in values.items()}
    return values


def read_values(cells: Collection[Cell], holds: Holds, given: Conventions) -> Mapping[Cell, Read]:
    """A cell that is left out of the result counts as empty."""
    match holds:
        case Holds.TEXT:
            return {cell: _text(cell) for cell in cells}
        case Holds.CODE:
            return _codes(cells)
        case Holds.DATE:
            dates = [cell for cell in cells if cell not in DASHES]
            return read_dates(dates, order=given.date_order, zone=given.zone)
        case Holds.MONEY:
            return read_numbers(
                cells, style=given.decimal, currency=given.currency, decimals=given.precision
            )
        case Holds.NUMBER:
            numbers = read_numbers(cells, style=given.decimal)
            return {cell: _whole(cell, number) for cell, number in numbers.items()}
        case Holds.COUNT:
            counts = read_numbers(cells, style=given.decimal, decimals=0)
            return {cell: 0 if cell in DASHES else _whole(cell, n) for cell, n in counts.items()}


def _text(cell: Cell) -> str | Unreadable:
    if cell in SHEET_ERRORS:
        return Unreadable(f"{show(cell)} is a formula's error. Fix the formula.")
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def _codes(cells: Collection[Cell]) -> dict[Cell, Read]:
    """Keep a code as it was typed, undoing what programs do to digits that they pass along."""
    all_with_point = all(_WHOLE_WITH_POINT.fullmatch(str(cell)) for cell in cells)
    codes: dict[Cell, Read] = {}
    for cell in cells:
        if _SHORTENED.fullmatch(text := str(cell)):
            codes[cell] = Unreadable(
                f"{show(cell)} has lost digits to the spreadsheet. Format the column as text, "
                "and type it again."
            )
        elif kept := _KEPT_AS_TEXT.fullmatch(text):
            if code := kept[1] or kept[2]:
                codes[cell] = code
        else:
            codes[cell] = text.removesuffix(".0") if all_with_point else _text(cell)
    return codes


def _whole(cell: Cell, number: Decimal | Unreadable) -> int | Unreadable:
    if isinstance(number, Unreadable):
        return number
    if number != number.to_integral_value():
        return Unreadable(f"{show(cell)} is not a whole number.")
    return int(number)
