"""What an import reports."""

from dataclasses import dataclass, field
from datetime import date
from typing import Self

from cluckwork.core.messages import Message
from cluckwork.core.money import Money
from cluckwork.transfer.reading.headers import ColumnUse

Shown = Money | int | str | date | None


class Sentence(str):
    """English for programs, which keeps its message for a page to word."""

    message: Message

    @classmethod
    def of(cls, message: Message) -> Self:
        sentence = cls(message)
        sentence.message = message
        return sentence


@dataclass(slots=True)
class Remark:
    row: int
    text: str


@dataclass(slots=True, kw_only=True)
class Change:
    row: int
    record: str
    field: str
    before: Shown
    after: Shown


@dataclass(slots=True, kw_only=True)
class ImportSummary:
    """`rows` counts the file's rows. The other counts are of records, such as whole invoices."""

    kind: str
    dry_run: bool
    # Of the whole file, to check against the program that it came from.
    figures: dict[str, Money | int | float] = field(default_factory=dict)
    rows: int
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    left_out: int = 0  # Drafts, voided records and days with no counts.
    totals: dict[str, Money] = field(default_factory=dict)  # Of what this import added.
    also_created: dict[str, list[str]] = field(default_factory=dict)
    first_rows: list[dict[str, Shown]] = field(default_factory=list)  # As they are stored.
    changes: list[Change] = field(default_factory=list)
    matched: list[Remark] = field(default_factory=list)  # Rows that the books had from elsewhere.
    unusual: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str]  # The file's header for each field that was read.
    unused_columns: list[str]
    headers: list[ColumnUse] = field(default_factory=list)  # Both, in the file's order.
