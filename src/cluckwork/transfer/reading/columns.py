"""Declare the columns of an import as the fields of a dataclass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, get_type_hints


class Holds(Enum):
    TEXT = auto()
    CODE = auto()  # digits that are not a quantity, such as a phone or an invoice number
    DATE = auto()
    MONEY = auto()
    NUMBER = auto()
    PERCENT = auto()
    COUNT = auto()  # eggs and birds, of which nobody writes a fraction

    @property
    def is_figure(self) -> bool:
        return self not in (Holds.TEXT, Holds.CODE, Holds.DATE)


@dataclass(frozen=True, kw_only=True)
class Column:
    field: str
    holds: Holds
    headers: tuple[str, ...]  # the usual ones, the likeliest first
    rule: Any  # the type that a value must satisfy, as in any other input
    required: bool = False
    unless: tuple[str, ...] = ()  # fields that can stand in for a required one
    # Makes one value of several columns' filled cells. Without it a field takes one column.
    combine: Callable[[Sequence[Any]], Any] | None = None
    # Another field, and a pattern for the cells that belong to it, such as 10% under Discount.
    diverts: tuple[str, str] | None = None
    # A report may give it once, in a heading above its rows.
    heading: bool = False


@dataclass(slots=True)
class Row:
    """A row of the file. A field is None where its cell is empty or could not be read."""

    line: int
    # Cells of the columns that depend on the farm, such as one for each of its grades.
    extra: dict[str, Any] | None = None


def column(holds: Holds, headers: str = "", *, unless: str = "", **options: Any) -> Any:
    """A field of a `Row`, with its comma-separated headers and the options of a `Column`.

    Its own name comes before the headers, unless they give it a later place.
    """
    usual = tuple(filter(None, headers.split(", ")))
    declared = {"holds": holds, "headers": usual, "unless": tuple(unless.split()), **options}
    return field(default=None, metadata=declared)


def columns_of(row_type: type[Row]) -> list[Column]:
    rules = get_type_hints(row_type, include_extras=True)
    columns = []
    for each in fields(row_type):
        if each.metadata:
            name, usual = each.name, each.metadata["headers"]
            headers = usual if name.replace("_", " ") in usual else (name, *usual)
            declared: dict[str, Any] = {**each.metadata, "headers": headers}
            columns.append(Column(field=name, rule=rules[name], **declared))
    return columns
