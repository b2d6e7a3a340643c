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

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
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
    totals_line: int | None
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
    totals_line = body.drop_totals()

    rows = [row_type(line) for line in body.lines]
    for column in body.columns:
        is_extra = column in layout.extra_columns
        for row, value in zip(rows, body.values(column, conventions), strict=True):
            if not is_extra:
                setattr(row, column.field, value)
            elif value is not None:
                row.extra = {**(row.extra or {}), column.field: value}
    return Table(rows, body.titles, body.unused_columns(), totals_line, body.problems)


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


class _Body:
    """The cells below the header, kept by column and with equal cells shared."""

    def __init__(self, header: Header, columns: list[Column]) -> None:
        self.header = header
        self.columns = columns
        self.titles = {name: header.title(at) for name, at in header.positions.items()}
        self.problems = Problems(self.titles)
        self.lines: list[int] = []
        self._cells: dict[str, list[Cell]] = {name: [] for name in header.positions}
        self._untitled = {at for at, title in enumerate(header.titles) if not title}
        self._untitled_in_use: set[int] = set()
        self._last: list[Cell] = []

    def collect(self, rows: Iterable[list[Cell]]) -> None:
        width = len(self.header.titles)
        wanted = [(at, self._cells[name]) for name, at in self.header.positions.items()]
        shared: dict[Cell, Cell] = {}
        for line, row in enumerate(rows, self.header.line + 1):
            if row.count("") == len(row) or row in (self.header.titles, _END_OF_PASTED_CODE):
                continue
            if len(self.lines) == MAX_ROWS:
                raise TooLarge("too_many_rows", f"The file has over {MAX_ROWS:,} rows. Split it.")
            if len(row) > width and any(row[width:]):
                cause = "It has more cells than the header. Put quotes around a cell that holds "
                self.problems.add(line, None, cause + "the separator.")
            row += [""] * (width - len(row))
            self._untitled_in_use.update(at for at in self._untitled if row[at] != "")
            for at, cells in wanted:
                cells.append(shared.setdefault(row[at], row[at]))
            self.lines.append(line)
            self._last = row

    def drop_totals(self) -> int | None:
        """Leave out a last row that holds only the word Total and sums, and return its number."""
        label = next((cell for cell in self._last if cell != ""), "")
        if not _TOTAL.fullmatch(str(label)) or any(
            self._cells[column.field][-1] not in ("", label)
            for column in self.columns
            if column.holds in (Holds.TEXT, Holds.CODE, Holds.DATE)
        ):
            return None
        for cells in self._cells.values():
            cells.pop()
        return self.lines.pop()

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
