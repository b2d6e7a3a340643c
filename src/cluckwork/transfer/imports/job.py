"""What every kind of import is given."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar

from cluckwork.core.messages import Message, msg
from cluckwork.core.transaction import Tx
from cluckwork.transfer import words
from cluckwork.transfer.imports.journal import Journal
from cluckwork.transfer.imports.options import ImportOptions
from cluckwork.transfer.imports.rows import BookRow
from cluckwork.transfer.imports.summary import Change, ImportSummary, Remark, Sentence, Shown
from cluckwork.transfer.reading.table import Table

BATCH = 2000
MAX_LISTED = 1000  # Of each list in a summary.
FIRST_ROWS = 10

R = TypeVar("R", bound=BookRow)
T = TypeVar("T")
Progress = Callable[[int, int], None]  # Records done, and how many there are.


class Job(Generic[R]):
    """One import at work. It checks every row; a single problem then rolls all of it back."""

    def __init__(
        self,
        tx: Tx,
        table: Table[R],
        *,
        kind: str,
        options: ImportOptions,
        journal: Journal,
        seen_before: bool,
        progress: Progress | None,
    ) -> None:
        self.tx, self.table, self.options, self.journal = tx, table, options, journal
        self.rows, self.problems, self.titles = table.rows, table.problems, table.titles
        # This very file has been imported, so where the books differ they have changed since.
        self.seen_before = seen_before
        self.summary = ImportSummary(
            kind=kind,
            dry_run=tx.dry_run,
            rows=len(table.rows),
            columns=table.titles,
            unused_columns=table.unused_columns,
            headers=table.uses,
        )
        self._progress = progress
        self._totals_minor: Counter[str] = Counter()
        self._first_rows: dict[int, dict[str, Shown]] = {}
        self._last_shown = 0

    def is_sound(self, row: BookRow) -> bool:
        """A cell that could not be read looks empty, so its row is checked no further."""
        return row.line not in self.problems.lines

    def live_rows(self) -> list[R]:
        self.summary.left_out += sum(row.never_happened() for row in self.rows)
        return [row for row in self.rows if self.is_sound(row) and not row.never_happened()]

    def is_mapped(self, field: str) -> bool:
        return any(t and words.key(f) == words.key(field) for f, t in self.options.mapped())

    def set_aside(self, field: str) -> None:
        """Take back a column that turns out to say nothing of its field."""
        uses = self.summary.headers
        uses[:] = [replace(use, field=None) if use.field == field else use for use in uses]
        self.summary.unused_columns.append(self.titles.pop(field))
        for row in self.rows:
            setattr(row, field, None)

    def leave_out(self, row: BookRow, stands_in_books: bool) -> None:
        self.summary.left_out += 1
        if stands_in_books:
            text = msg(
                "Row {row} is void or a draft, but that record stands in the books. An import "
                "voids nothing, so void it there.",
                row=row.line,
            )
            self.note(text)

    def note(self, text: Message) -> None:
        if len(self.summary.notes) < MAX_LISTED and str(text) not in self.summary.notes:
            self.summary.notes.append(Sentence.of(text))

    def matched(self, line: int, text: Message) -> None:
        self._list(self.summary.matched, Remark(line, Sentence.of(text)))

    def unusual(self, line: int, text: Message) -> None:
        self._list(self.summary.unusual, Remark(line, Sentence.of(text)))

    def changed(self, line: int, record: str, field: str, before: Shown, after: Shown) -> None:
        change = Change(row=line, record=record, field=field, before=before, after=after)
        self._list(self.summary.changes, change)

    @contextmanager
    def listing_holds(self, line: int) -> Iterator[None]:
        """List as this row's whatever a tool would have been held for."""
        self.tx.holds_unusual = True
        try:
            yield
        finally:
            self.tx.holds_unusual = False
            while self.tx.oddities:
                self.unusual(line, self.tx.oddities.pop(0))

    def shows(self, line: int) -> bool:
        """Whether a new record of this row would be among the first."""
        return len(self._first_rows) < FIRST_ROWS or line < self._last_shown

    def show(self, line: int, **stored: Shown) -> None:
        if self.shows(line):
            rows = sorted((self._first_rows | {line: {"row": line, **stored}}).items())
            self._first_rows = dict(rows[:FIRST_ROWS])
            self._last_shown = max(self._first_rows)
            self.summary.first_rows = list(self._first_rows.values())

    def add_to_total(self, name: str, amount_minor: int) -> None:
        self._totals_minor[name] += amount_minor

    def lead_with(self, **amounts_minor: int) -> None:
        self.summary.figures |= {name: self.tx.money(n) for name, n in amounts_minor.items()}

    def also_created(self, plural: str, name: str) -> None:
        self.summary.also_created.setdefault(plural, []).append(name)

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

    async def batches(
        self, items: Sequence[T], counted: bool = True, by: Callable[[T], object] | None = None
    ) -> AsyncIterator[Sequence[T]]:
        """Batches keep memory flat, and let the server answer other calls in between.

        Neighbours that are equal `by` something stay in one batch, however long that makes it.
        """
        end = 0
        while (start := end) < len(items):
            end = min(start + BATCH, len(items))
            while by and end < len(items) and by(items[end]) == by(items[end - 1]):
                end += 1
            await self.plan_afresh()
            yield items[start:end]
            await self.tx.flush_audit()
            await self.journal.flush()
            await asyncio.sleep(0)
            if counted:
                self.report(end, len(items))

    async def finish(self) -> ImportSummary:
        self.problems.refuse_if_any(self.summary.unused_columns)
        self.summary.totals = {name: self.tx.money(n) for name, n in self._totals_minor.items()}
        if lines := self.table.skipped_lines:
            shown = ", ".join(map(str, lines[:100])) + "…" * (len(lines) > 100)
            self.note(msg("Rows skipped as totals or a footer: {rows}.", rows=shown))
        await self.journal.close(self.summary)
        return self.summary

    def _list(self, items: list[Any], item: object) -> None:
        if len(items) < MAX_LISTED:
            items.append(item)
        else:
            self.note(msg("A list shows only its first {count} rows.", count=MAX_LISTED))
