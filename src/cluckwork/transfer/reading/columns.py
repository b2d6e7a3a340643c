"""Declare the columns of an import as the fields of a dataclass."""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, get_type_hints


class Holds(Enum):
    TEXT = auto()
    CODE = auto()  # digits that are not a quantity, such as a phone or an invoice number
    DATE = auto()
    MONEY = auto()
    NUMBER = auto()
    COUNT = auto()  # eggs and birds, of which nobody writes a fraction


@dataclass(frozen=True)
class Column:
    field: str
    holds: Holds
    headers: tuple[str, ...]  # the usual ones, the likeliest first
    rule: Any  # the type that a value must satisfy, as in any other input
    required: bool = False
    unless: tuple[str, ...] = ()  # fields that can stand in for a required one


@dataclass(slots=True)
class Row:
    """A row of the file. A field is None where its cell is empty or could not be read."""

    line: int
    # Cells of the columns that depend on the farm, such as one for each of its grades.
    extra: dict[str, Any] | None = None


def column(holds: Holds, headers: str = "", *, required: bool = False, unless: str = "") -> Any:
    """A field of a `Row`, with its comma-separated headers, the likeliest first.

    Its own name comes before them, unless they give it a later place.
    """
    usual = tuple(filter(None, headers.split(", ")))
    return field(default=None, metadata={"column": (holds, usual, required, unless.split())})


def columns_of(row_type: type[Row]) -> list[Column]:
    rules = get_type_hints(row_type, include_extras=True)
    columns = []
    for each in fields(row_type):
        if each.metadata:
            name, (holds, usual, required, unless) = each.name, each.metadata["column"]
            headers = usual if name in usual else (name, *usual)
            columns.append(Column(name, holds, headers, rules[name], required, tuple(unless)))
    return columns
