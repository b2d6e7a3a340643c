"""Read a whole file into typed rows. This takes seconds, so call it off the event loop."""

import re
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from cluckwork.core.errors import Invalid, Refusal, TooLarge
from cluckwork.core.messages import msg
from cluckwork.transfer.reading.body import Body, Unread
from cluckwork.transfer.reading.cells import Cell, UnclearColumn, Unreadable
from cluckwork.transfer.reading.columns import Column, Holds, Row, columns_of
from cluckwork.transfer.reading.headers import MAX_TITLE_ROWS, ColumnUse, HeaderFinder, ignoring
from cluckwork.transfer.reading.numbers import possible_numbers
from cluckwork.transfer.reading.problems import Problems, at
from cluckwork.transfer.reading.text import SEPARATORS, csv_rows, encoding_of
from cluckwork.transfer.reading.values import Conventions, read_column, settled_by
from cluckwork.transfer.reading.workbook import is_workbook, workbook_rows

MAX_FILE_BYTES = 100_000_000

R = TypeVar("R", bound=Row)
Lines = Generator[list[Cell], None, None]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where in a file the table is."""

    usual_sheet: str
    sheet: str | None = None
    mapped: Sequence[tuple[str, str]] = ()  # Fields, and their columns' titles.
    ignored: Collection[str] = ()
    extra_columns: Sequence[Column] = ()


@dataclass(kw_only=True)
class Table(Generic[R]):
    """A reader of another format needs to give only the rows."""

    rows: list[R]
    titles: dict[str, str] = field(default_factory=dict)  # The header of each field that it has.
    problems: Problems = field(default_factory=lambda: Problems({}))
    uses: list[ColumnUse] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)  # Without those that the caller ignored.
    with_percent_sign: set[str] = field(default_factory=set)  # Fields whose cells have one.
    preamble: list[str] = field(default_factory=list)  # The cells above the header.
    skipped_lines: list[int] = field(default_factory=list)  # Totals and footers.
    heading_lines: list[int] = field(default_factory=list)
    # By line and field, the numbers that a cell in a row of totals could mean.
    totals: dict[int, dict[str, set[Decimal]]] = field(default_factory=dict)

    @property
    def unused_columns(self) -> list[str]:
        return [use.title for use in self.uses if use.field is None]


def check_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        text = msg("The file is larger than {size} MB. Split it.", size=MAX_FILE_BYTES // 10**6)
        raise TooLarge("file_too_large", text)


@contextmanager
def naming_columns(uses: Sequence[ColumnUse]) -> Iterator[None]:
    """A refusal says how the columns were read, so that the reader can put that right."""
    try:
        yield
    except Refusal as refusal:
        refusal.details.setdefault("headers", [asdict(use) for use in uses])
        raise


def read_table(data: bytes, row_type: type[R], layout: Layout, given: Conventions) -> Table[R]:
    """A fault of the whole file is raised. Those of single rows are left in `problems`."""
    check_size(len(data))
    columns = [*columns_of(row_type), *layout.extra_columns]
    finder = HeaderFinder(columns, layout.mapped, layout.ignored, given.currency)
    with closing(_open(data, layout, finder)) as lines:
        first = list(islice(lines, MAX_TITLE_ROWS + 1))
        header = finder.best(first)
        if not any(header.titles):
            raise Invalid("empty_file", msg("The file is empty. It needs a row of column names."))
        body = Body(header, columns)
        body.collect(chain(first[header.line :], lines))
    unread = body.unread()
    titles = {name: " + ".join(map(header.title, at)) for name, at in header.positions.items()}
    table = Table(
        rows=[row_type(line) for line in body.lines],
        titles=titles,
        problems=Problems(titles),
        uses=[header.use(at) for at in sorted({*body.cells, *unread})],
        unread=[each for at, each in unread.items() if at not in header.ignored],
        preamble=[str(cell) for row in first[: header.line - 1] for cell in row if cell != ""],
        skipped_lines=sorted(body.skipped_lines),
        heading_lines=body.heading_lines,
        totals={line: _sums(row, body) for line, row in body.totals.items()},
    )
    with naming_columns(table.uses):
        finder.check(header, headings=any(body.headings))
        for line in body.overfull_lines:
            cause = msg(
                "It has more cells than the header. Put quotes around a cell that holds the "
                "separator."
            )
            table.problems.add(line, None, cause)
        _fill(table, body, given, {column.field for column in layout.extra_columns})
    return table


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


def _sums(row: list[Cell], body: Body) -> dict[str, set[Decimal]]:
    return {
        column.field: numbers
        for column in body.columns
        if column.holds.is_figure and len(at := body.header.positions.get(column.field, [])) == 1
        if (numbers := possible_numbers(row[at[0]]))
    }


def _cells_by_column(body: Body) -> Iterator[tuple[Column, str, list[Cell]]]:
    """The title and cells of each column, with what headings add and what it diverts."""
    by_field = {column.field: column for column in body.columns}
    for column in body.columns:
        positions = body.header.positions.get(column.field, [])
        if column.heading and not positions and any(body.headings):
            yield column, column.field, body.headings
        for position in positions:
            title, cells = body.header.title(position), body.cells[position]
            if column.heading and any(body.headings):
                cells = [own or above for own, above in zip(cells, body.headings, strict=True)]
            if column.diverts:
                other, pattern = column.diverts
                if theirs := {cell for cell in set(cells) if re.search(pattern, str(cell))}:
                    yield by_field[other], title, [c if c in theirs else "" for c in cells]
                    cells = ["" if cell in theirs else cell for cell in cells]
            yield column, title, cells


def _fill(table: Table[Any], body: Body, given: Conventions, extra: set[str]) -> None:
    found = list(_cells_by_column(body))
    for column, title, cells in found:
        name = column.field
        table.titles.setdefault(name, title)
        distinct = dict.fromkeys(cells)
        distinct.pop("", None)
        if column.holds is Holds.PERCENT and any("%" in str(cell) for cell in distinct):
            table.with_percent_sign.add(name)
        try:
            try:
                values = read_column(distinct, column, given)
            except UnclearColumn:  # The file's other columns may show its style.
                others = [(each.holds, set(cells)) for each, _, cells in found]
                values = read_column(distinct, column, settled_by(others, given))
        except UnclearColumn as unclear:
            text = at(body.lines[cells.index(unclear.cell)], title, unclear.cause)
            raise Invalid("ambiguous_column", text, *unclear.remedies) from None
        # A column may not be what its header suggests, as when Type holds Retail and Trade.
        foreign = all(isinstance(value, Unreadable) for value in values.values())
        optional = not column.required and column.holds is not Holds.DATE
        remedies = [ignoring(msg("If the column means something else"), title)] * (
            foreign and optional
        )
        for row, cell in zip(table.rows, cells, strict=True):
            if (value := values.get(cell)) is None:
                continue
            if isinstance(value, Unreadable):
                table.problems.add(row.line, title, value.cause, *remedies)
            elif name in extra:
                row.extra = {**(row.extra or {}), name: value}
            elif column.combine and (earlier := getattr(row, name)) is not None:
                setattr(row, name, column.combine([earlier, value]))
            else:
                setattr(row, name, value)
