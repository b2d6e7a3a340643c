"""Read a whole file into typed rows. This takes seconds, so call it off the event loop."""

import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from cluckwork.core.errors import Invalid, TooLarge
from cluckwork.transfer.reading.cells import Cell, UnclearColumn, Unreadable, show
from cluckwork.transfer.reading.columns import Column, Holds, Row, columns_of
from cluckwork.transfer.reading.headers import MAX_TITLE_ROWS, Header, HeaderFinder
from cluckwork.transfer.reading.problems import Problems
from cluckwork.transfer.reading.text import SEPARATORS, csv_rows, encoding_of
from cluckwork.transfer.reading.values import Conventions, read_column
from cluckwork.transfer.reading.workbook import is_workbook, workbook_rows

MAX_FILE_BYTES = 100_000_000
MAX_ROWS = 500_000

TOTAL = re.compile(r"(grand |sub[- ]?)?totals?( for .+)?:?|sum:?", re.IGNORECASE)
_PRINTED_AT = re.compile(r"\b20\d\d\b.{1,9}\d:\d\d")
# What a ruled line leaves in a row, or a formula that was filled down past the last record.
_NOTHING = re.compile(r"[-0.,$£€ ]*")
_END_OF_PASTED_CODE = ["```"]

R = TypeVar("R", bound=Row)
Lines = Generator[list[Cell], None, None]


@dataclass(frozen=True)
class Layout:
    """Where in a file the table is."""

    usual_sheet: str
    sheet: str | None = None
    mapped: Mapping[str, str] = field(default_factory=dict)
    extra_columns: Sequence[Column] = ()


@dataclass
class Table(Generic[R]):
    rows: list[R]
    titles: dict[str, str]  # the file's header for each field that it has
    unused_columns: list[str]
    skipped_lines: list[int]  # totals and footers
    problems: Problems


def check_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise TooLarge(
            "file_too_large", f"The file is larger than {MAX_FILE_BYTES // 10**6} MB. Split it."
        )


def read_table(
    data: bytes, row_type: type[R], layout: Layout, conventions: Conventions
) -> Table[R]:
    """A fault of the whole file is raised. Those of single rows are left in `problems`."""
    check_size(len(data))
    columns = [*columns_of(row_type), *layout.extra_columns]
    finder = HeaderFinder(columns, layout.mapped, conventions.currency)
    with closing(_open(data, layout, finder)) as lines:
        first = list(islice(lines, MAX_TITLE_ROWS + 1))
        header = finder.best(first)
        finder.check(header)
        body = _Body(header, [column for column in columns if column.field in header.positions])
        body.collect(chain(first[header.line :], lines))
    body.drop_footer()

    rows = [row_type(line) for line in body.lines]
    for column in body.columns:
        is_extra = column in layout.extra_columns
        for row, value in zip(rows, body.values(column, conventions), strict=True):
            if not is_extra:
                setattr(row, column.field, value)
            elif value is not None:
                row.extra = {**(row.extra or {}), column.field: value}
    return Table(rows, body.titles, body.unused_columns(), body.skipped_lines, body.problems)


def _open(data: bytes, layout: Layout, finder: HeaderFinder) -> Lines:
    if is_workbook(data):
        yield from workbook_rows(data, layout.sheet, layout.usual_sheet, finder)
    elif data:
        encoding = encoding_of(data)

        def header_score(separator: str) -> tuple[int, int]:
            try:
                return finder.best(csv_rows(data, encoding, separator, strict=False)).score
            except Invalid:
                return 0, 0

        yield from csv_rows(data, encoding, max(SEPARATORS, key=header_score))


def _is_blank(row: list[Cell]) -> bool:
    return row.count("") == len(row) or all(_NOTHING.fullmatch(str(cell)) for cell in row)


class _Body:
    """The cells below the header, kept by column and with equal cells shared."""

    def __init__(self, header: Header, columns: list[Column]) -> None:
        self.header = header
        self.columns = columns
        self.titles = {name: header.title(at) for name, at in header.positions.items()}
        self.problems = Problems(self.titles)
        self.lines: list[int] = []
        self.skipped_lines: list[int] = []
        self._not_summed = [
            header.positions[column.field]
            for column in columns
            if column.holds in (Holds.TEXT, Holds.CODE, Holds.DATE)
        ]
        self._cells: dict[str, list[Cell]] = {name: [] for name in header.positions}
        self._untitled = {at for at, title in enumerate(header.titles) if not title}
        self._untitled_in_use: set[int] = set()
        self._last: list[Cell] = []

    def collect(self, rows: Iterable[list[Cell]]) -> None:
        width = len(self.header.titles)
        wanted = [(at, self._cells[name]) for name, at in self.header.positions.items()]
        shared: dict[Cell, Cell] = {}
        for line, row in enumerate(rows, self.header.line + 1):
            if _is_blank(row) or row == _END_OF_PASTED_CODE or self._repeats_header(row):
                continue
            if len(self.lines) + len(self.skipped_lines) == MAX_ROWS:
                raise TooLarge("too_many_rows", f"The file has over {MAX_ROWS:,} rows. Split it.")
            row += [""] * (width - len(row))
            if self._is_totals(row):
                self.skipped_lines.append(line)
                continue
            if len(row) > width and any(row[width:]):
                cause = "It has more cells than the header. Put quotes around a cell that holds "
                self.problems.add(line, None, cause + "the separator.")
            self._untitled_in_use.update(at for at in self._untitled if row[at] != "")
            for at, cells in wanted:
                cells.append(shared.setdefault(row[at], row[at]))
            self.lines.append(line)
            self._last = row

    def _repeats_header(self, row: list[Cell]) -> bool:
        pairs = zip(row, self.header.titles, strict=False)
        return all(str(cell).casefold() == title.casefold() for cell, title in pairs)

    def _is_totals(self, row: list[Cell]) -> bool:
        """The word Total with nothing but sums."""
        label, *others = (cell for cell in row if cell != "")
        return (
            bool(TOTAL.fullmatch(str(label)))
            and all(row[at] in ("", label) for at in self._not_summed)
            and any(char.isdigit() for cell in others for char in str(cell))
        )

    def drop_footer(self) -> None:
        """The word Total alone, or a time of printing, is a footer only when it ends the file."""
        filled = [str(cell) for cell in self._last if cell != ""]
        if len(filled) == 1 and (TOTAL.fullmatch(filled[0]) or _PRINTED_AT.search(filled[0])):
            for cells in self._cells.values():
                cells.pop()
            self.skipped_lines.append(self.lines.pop())

    def values(self, column: Column, conventions: Conventions) -> Iterable[Any]:
        cells = self._cells.pop(column.field)
        distinct = dict.fromkeys(cells)
        distinct.pop("", None)
        try:
            values = read_column(distinct, column, conventions)
        except UnclearColumn as unclear:
            line = self.lines[cells.index(unclear.cell)]
            where = f"Row {line}, column {self.titles[column.field]}"
            raise Invalid(
                "ambiguous_column", f"{where}: {show(unclear.cell)} {unclear.cause}"
            ) from None
        for line, cell in zip(self.lines, cells, strict=True):
            value = values.get(cell)
            if isinstance(value, Unreadable):
                self.problems.add(line, column.field, value.cause)
                value = None
            yield value

    def unused_columns(self) -> list[str]:
        return [
            self.header.title(at)
            for at, title in enumerate(self.header.titles)
            if at not in self.header.positions.values() and (title or at in self._untitled_in_use)
        ]
