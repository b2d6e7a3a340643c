"""What every kind of import is given, and what it reports."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import AfterValidator, Field

from cluckwork.core.inputs import AnyCase, Input, Name
from cluckwork.core.money import Money
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.reading.table import Table

BATCH = 2000
MAX_NOTES = 100

R = TypeVar("R", bound=BookRow)
T = TypeVar("T")
Progress = Callable[[int, int], None]  # Records done, and how many there are.


def _pair(text: str) -> str:
    if "=" not in text:
        raise ValueError("must be FIELD=COLUMN, such as customer=Client")
    return text


Mappings = Annotated[list[Annotated[Name, AfterValidator(_pair)]], Field(max_length=100)]
DateOrder = Annotated[Literal["dmy", "mdy"], AnyCase]
DecimalMark = Annotated[Literal["point", "comma"], AnyCase]

OPTION_HELP = {
    "map": "`FIELD=COLUMN` names a field's column, and `FIELD=` ignores it. May be repeated.",
    "date_order": "Day first or month first, where the dates do not show it.",
    "decimal": "The decimal mark, where the numbers do not show it.",
    "sheet": "Which sheet of a workbook.",
    "flock": "The flock of daily entries that name none.",
}


class ImportOptions(Input):
    map: Mappings = Field(default_factory=list)
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    sheet: Name | None = None
    flock: Name | None = None

    def mapped(self) -> dict[str, str]:
        pairs = (each.partition("=") for each in self.map)
        return {name.strip(): title.strip() for name, _, title in pairs}


@dataclass(slots=True)
class ImportSummary:
    """`rows` counts the file's rows. The other counts are of records, such as whole invoices."""

    kind: str
    dry_run: bool
    rows: int
    columns: dict[str, str]  # The file's header for each field that was read.
    unused_columns: list[str]
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    left_out: int = 0  # Drafts, voided records and days with no counts.
    totals: dict[str, Money] = field(default_factory=dict)  # Of what this import added.
    also_created: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Job(Generic[R]):
    """One import at work. It checks every row; a single problem then rolls all of it back."""

    def __init__(
        self, tx: Tx, kind: str, table: Table[R], options: ImportOptions, progress: Progress | None
    ) -> None:
        self.tx = tx
        self.rows = table.rows
        self.problems = table.problems
        self.options = options
        self.summary = ImportSummary(
            kind, tx.dry_run, len(table.rows), table.titles, table.unused_columns
        )
        self._progress = progress
        self._totals_minor: Counter[str] = Counter()

    def is_sound(self, row: BookRow) -> bool:
        """A cell that could not be read looks empty, so its row is checked no further."""
        return row.line not in self.problems.lines

    def live_rows(self) -> list[R]:
        self.summary.left_out += sum(row.never_happened() for row in self.rows)
        return [row for row in self.rows if self.is_sound(row) and not row.never_happened()]

    def leave_out(self, row: BookRow, stands_in_books: bool) -> None:
        self.summary.left_out += 1
        if stands_in_books and len(self.summary.notes) < MAX_NOTES:
            self.summary.notes.append(
                f"Row {row.line} says {row.status}, but that record stands in the books. "
                "An import voids nothing, so void it there."
            )
        elif stands_in_books:
            self.summary.notes[MAX_NOTES:] = ["More rows are like that."]

    def add_to_total(self, name: str, amount_minor: int) -> None:
        self._totals_minor[name] += amount_minor
        self.summary.totals[name] = self.tx.money(self._totals_minor[name])

    def also_created(self, noun: str, name: str) -> None:
        self.summary.also_created.setdefault(f"{noun}s", []).append(name)

    def report(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    async def plan_afresh(self) -> None:
        """Keep Postgres's look-ups on their keys while the tables grow a thousandfold.

        A plan kept from when a table was small reads all of it for every row. So does a plan made
        for this one farm, which the statistics take for empty. Generic plans assume a usual farm.
        """
        await self.tx.execute("SET LOCAL plan_cache_mode = force_generic_plan")
        await self.tx.execute("DISCARD PLANS")

    async def batches(self, items: Sequence[T], counted: bool = True) -> AsyncIterator[Sequence[T]]:
        """Batches keep memory flat, and let the server answer other calls in between."""
        for start in range(0, len(items), BATCH):
            await self.plan_afresh()
            yield items[start : start + BATCH]
            await self.tx.flush_audit()
            await asyncio.sleep(0)
            if counted:
                self.report(min(start + BATCH, len(items)), len(items))
