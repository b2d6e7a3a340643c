"""Declare the columns of an import as the fields of a dataclass."""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any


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
    required: bool = False


@dataclass(slots=True)
class Row:
    """A row of the file. A field is None where its cell is empty or could not be read."""

    line: int
    # Cells of the columns that depend on the farm, such as one for each of its grades.
    extra: dict[str, Any] | None = None


def column(holds: Holds, headers: str = "", *, required: bool = False) -> Any:
    """A field of a `Row`. Its own name is recognised first, then the comma-separated headers."""
    usual = tuple(filter(None, headers.split(", ")))
    return field(default=None, metadata={"column": (holds, usual, required)})


def columns_of(row_type: type[Row]) -> list[Column]:
    return [
        Column(declared.name, holds, (declared.name, *usual), required)
        for declared in fields(row_type)
        if declared.metadata
        for holds, usual, required in [declared.metadata["column"]]
    ]
