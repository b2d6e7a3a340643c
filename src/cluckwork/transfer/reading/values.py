"""Read the distinct cells of one column as what the column holds."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cluckwork.core.errors import Refusal
from cluckwork.core.messages import msg
from cluckwork.transfer.reading.cells import NOT_CALCULATED, Cell, Unreadable, show
from cluckwork.transfer.reading.columns import Column, Holds
from cluckwork.transfer.reading.dates import proven_order, read_dates
from cluckwork.transfer.reading.numbers import proven_mark, read_numbers

DASHES = ("-", "\u2013", "\u2014")
SHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}

_KEPT_AS_TEXT = re.compile(r"=\"(.*)\"|'(\d+)")
_SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_PYDANTIC_SUBJECT = re.compile(r"^(Value error,|Input|String) ")
_WHOLE_WITH_POINT = re.compile(r"\d+\.0")
_PERCENTAGE = re.compile(r"\D*?(-?[\d.,]+) ?%\D*")  # Also within a name, as in "VAT (16%)".
_NEVER_CALCULATED = Unreadable(
    msg(
        "It is a formula that was never calculated. Open the workbook in a spreadsheet program, "
        "have it recalculate, and save it."
    )
)

Read = str | int | Decimal | date | Unreadable


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """What the farm and the caller say about how to read values."""

    currency: str
    precision: int
    zone: tzinfo
    date_order: str | None = None
    decimal: str | None = None


def settled_by(
    columns: Sequence[tuple[Holds, Collection[Cell]]], given: Conventions
) -> Conventions:
    """With the order of dates and the decimal mark that all the columns that show one agree on."""
    orders = {proven_order(cells, given.zone) for holds, cells in columns if holds is Holds.DATE}
    marks = {proven_mark(cells) for holds, cells in columns if holds.is_figure}
    order, mark = (s.pop() if len(s) == 1 else None for s in (orders - {None}, marks - {None}))
    return replace(given, date_order=given.date_order or order, decimal=given.decimal or mark)


def read_column(cells: Collection[Cell], column: Column, given: Conventions) -> dict[Cell, Any]:
    """Read the cells, then hold each value to the column's rule."""
    rule = TypeAdapter(column.rule)
    values: dict[Cell, Any] = dict(read_values(cells, column.holds, given))
    for cell, value in values.items():
        if cell == NOT_CALCULATED:
            values[cell] = _NEVER_CALCULATED
        elif not isinstance(value, Unreadable):
            try:
                values[cell] = rule.validate_python(value)
            except ValidationError as error:
                fault = _PYDANTIC_SUBJECT.sub("", error.errors()[0]["msg"])
                values[cell] = Unreadable(msg("{cell} {fault}.", cell=show(cell), fault=fault))
            except Refusal as refusal:
                values[cell] = Unreadable(
                    msg("{cell} {fault}", cell=show(cell), fault=refusal.text)
                )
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
            return read_numbers(cells, style=given.decimal)
        case Holds.PERCENT:
            bare = {c: m[1] if (m := _PERCENTAGE.fullmatch(str(c))) else c for c in cells}
            mark = given.decimal or (
                "comma" if "," in "".join(map(str, bare.values())) else "point"
            )
            numbers = read_numbers(bare.values(), style=mark)
            return {cell: numbers[digits] for cell, digits in bare.items() if cell not in DASHES}
        case Holds.COUNT:
            counts = read_numbers(cells, style=given.decimal, decimals=0)
            return {cell: 0 if cell in DASHES else _whole(cell, n) for cell, n in counts.items()}


def _text(cell: Cell) -> str | Unreadable:
    if cell in SHEET_ERRORS:
        return Unreadable(msg("{cell} is a formula's error. Fix the formula.", cell=show(cell)))
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def _codes(cells: Collection[Cell]) -> dict[Cell, Read]:
    """Keep a code as it was typed, undoing what programs do to digits that they pass along."""
    all_with_point = all(_WHOLE_WITH_POINT.fullmatch(str(cell)) for cell in cells)
    codes: dict[Cell, Read] = {}
    for cell in cells:
        if _SHORTENED.fullmatch(text := str(cell)):
            cause = msg(
                "{cell} has lost digits to the spreadsheet. Format the column as text, and type "
                "it again.",
                cell=show(cell),
            )
            codes[cell] = Unreadable(cause)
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
        return Unreadable(msg("{cell} is not a whole number.", cell=show(cell)))
    return int(number)
