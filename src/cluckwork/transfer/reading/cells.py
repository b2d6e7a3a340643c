"""What the readers of a column share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TypeVar

from cluckwork.core.messages import Message, Remedy

# Only a workbook has cells that are already numbers or dates. An empty cell is "".
Cell = str | Decimal | date
NOT_CALCULATED = "#NOT CALCULATED"  # Stands for a formula that the workbook has no result for.
MAX_COLUMNS = 500

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Unreadable:
    cause: Message


class UnclearColumn(Exception):
    """No cell of a column can be trusted. `cell` is an example, and a remedy would settle it."""

    def __init__(self, cell: Cell, cause: Message, *remedies: Remedy) -> None:
        super().__init__(cause)
        self.cell, self.cause, self.remedies = cell, cause, remedies


def show(cell: object) -> str:
    """A cell as a message quotes it: short, and with control characters spelled out."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:60] + "…")


def without_noise(number: float | Decimal) -> Decimal:
    """A sheet shows 15 digits. The rest is binary noise, as in 0.1 + 0.2."""
    return Decimal(f"{float(number):.15g}")


def proven_style(readings: Mapping[Cell, Mapping[str, T]]) -> str | None:
    """The style that most cells admit as their only one, given each cell's reading by style."""
    votes = Counter(next(iter(styles)) for styles in readings.values() if len(styles) == 1)
    return votes.most_common(1)[0][0] if votes else None


def first_ambiguous(readings: Mapping[Cell, Mapping[str, T]]) -> Cell | None:
    return next((cell for cell, styles in readings.items() if len(set(styles.values())) > 1), None)
