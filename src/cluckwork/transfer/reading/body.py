"""Sort the rows below the header into records, headings, totals and footers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import eq

from cluckwork.core.errors import TooLarge
from cluckwork.core.messages import msg
from cluckwork.transfer import words
from cluckwork.transfer.reading.cells import NOT_CALCULATED, Cell
from cluckwork.transfer.reading.columns import Column
from cluckwork.transfer.reading.dates import is_date
from cluckwork.transfer.reading.headers import Header

MAX_ROWS = 500_000
_MAX_SAMPLES = 50

_PRINTED_AT = re.compile(r"\b20\d\d\b.{1,9}\d:\d\d")
# What a ruled line leaves in a row, or a formula that was filled down past the last record.
_NOTHING = re.compile(rf"[-0.,$£€ ]*|{NOT_CALCULATED}")
_END_OF_PASTED_CODE = ["```"]
_AGING_GROUP = re.compile(
    r"current|.*\bdays\b.*\b(past due|overdue)|[\d >+-]+(days)?", re.IGNORECASE
)
_OTHER_SEPARATOR = re.compile(r"[;\t|].*[;\t|]|,\S.*,\S")


@dataclass(frozen=True, slots=True)
class Unread:
    """A column that no field took, with some of its distinct cells."""

    title: str
    samples: Sequence[Cell]


@dataclass(frozen=True, slots=True)
class _Lone:
    """A row with one filled cell, which is a heading if the rows after it bear that out."""

    line: int
    position: int
    row: list[Cell]

    @property
    def text(self) -> str:
        return str(self.row[self.position])


def is_total(text: str) -> bool:
    return words.key(text) in words.keys("total_row")


@dataclass
class Body:
    """The cells below the header, kept by column and with equal cells shared."""

    header: Header
    columns: Sequence[Column]
    lines: list[int] = field(default_factory=list)
    overfull_lines: list[int] = field(default_factory=list)
    skipped_lines: list[int] = field(default_factory=list)
    heading_lines: list[int] = field(default_factory=list)
    totals: dict[int, list[Cell]] = field(default_factory=dict)  # By line.

    def __post_init__(self) -> None:
        header = self.header
        self.cells: dict[int, list[Cell]] = {
            at: [] for positions in header.positions.values() for at in positions
        }
        self._not_summed = [
            at
            for column in self.columns
            if not column.holds.is_figure
            for at in header.positions.get(column.field, ())
        ]
        self._samples: dict[int, dict[Cell, None]] = {
            at: {} for at in range(len(header.titles)) if at not in self.cells
        }
        self._sampling = list(self._samples.items())
        self._shared: dict[Cell, Cell] = {}
        self._grouped_by = next((column.field for column in self.columns if column.heading), None)
        self._own_column = header.positions.get(self._grouped_by or "", [None])[0]
        self._open_headings: list[str] = []
        self._other_headings: set[str] = set()  # Of groups by something else, such as age.
        self.headings: list[Cell] = []  # The one that each record stands under.
        self._waiting: list[_Lone] = []
        self._last: list[Cell] = []

    def collect(self, rows: Iterable[list[Cell]]) -> None:
        width = len(self.header.titles)
        titles = [title.casefold() for title in self.header.titles]
        for line, row in enumerate(rows, self.header.line + 1):
            filled = [cell for cell in row if cell != ""]
            if all(map(_NOTHING.fullmatch, map(str, filled))) or row == _END_OF_PASTED_CODE:
                continue
            if all(map(eq, map(str.casefold, map(str, row)), titles)):
                continue
            if line > MAX_ROWS and len(self.lines) + len(self.skipped_lines) >= MAX_ROWS:
                text = msg("The file has over {rows} rows. Split it.", rows=f"{MAX_ROWS:,}")
                raise TooLarge("too_many_rows", text)
            row += [""] * (width - len(row))
            if len(filled) == 1 and _is_footer(str(filled[0])):
                self.skipped_lines.append(line)
            elif len(filled) == 1 and self._may_head(row, filled[0]):
                self._waiting.append(_Lone(line, row.index(filled[0]), row))
            elif not self._skip_totals(line, row, filled):
                self._settle_waiting(row)
                self._keep(line, row)
        self._settle_waiting(None)
        self._drop_last_row()

    def unread(self) -> dict[int, Unread]:
        return {
            at: Unread(self.header.title(at), [cell for cell in samples if cell != ""])
            for at, samples in self._samples.items()
            if self.header.titles[at] or samples.keys() - {""}
        }

    def _keep(self, line: int, row: list[Cell]) -> None:
        if len(row) > len(self.header.titles) and any(row[len(self.header.titles) :]):
            self.overfull_lines.append(line)
        for at, cells in self.cells.items():
            cells.append(self._shared.setdefault(row[at], row[at]))
        for at, samples in self._sampling:
            if len(samples) < _MAX_SAMPLES:
                samples[row[at]] = None
        heading = self._open_headings[-1] if self._open_headings else ""
        self.headings.append("" if heading in self._other_headings else heading)
        self.lines.append(line)
        self._last = row

    def _may_head(self, row: list[Cell], cell: Cell) -> bool:
        return (
            self._grouped_by is not None
            and isinstance(cell, str)
            and row.index(cell) <= min(self.cells, default=0)
            and any(map(str.isalpha, cell))
            and not is_date(cell)
            and not (_OTHER_SEPARATOR.search(cell) or is_total(cell) or _PRINTED_AT.search(cell))
            and len(self._waiting) < _MAX_SAMPLES
        )

    def _settle_waiting(self, following: list[Cell] | None) -> None:
        """A lone cell heads the rows after it, unless they fill its place themselves."""
        for lone in self._waiting:
            own = self._own_column
            ahead = lone.position not in self.cells or _AGING_GROUP.fullmatch(lone.text)
            if ahead or (following and (own is None or following[own] == "")):
                self._open_headings.append(lone.text)
                if _AGING_GROUP.fullmatch(lone.text) or own not in (None, lone.position):
                    self._other_headings.add(lone.text)
                self.heading_lines.append(lone.line)
            else:
                self._keep(lone.line, lone.row)
        self._waiting.clear()

    def _skip_totals(self, line: int, row: list[Cell], filled: list[Cell]) -> bool:
        """The word Total, alone or with a group's name, beside nothing but sums."""
        label = filled[0]
        if not isinstance(label, str) or not {row[at] for at in self._not_summed} <= {"", label}:
            return False
        first, *rest = words.split(label) or [""]
        group = "".join(rest[1:] if rest[:1] == ["for"] else rest)
        headings = [*self._open_headings, *(lone.text for lone in self._waiting)]
        closed = [at for at, heading in enumerate(headings) if words.key(heading) == group]
        has_sums = any(char.isdigit() for cell in filled[1:] for char in str(cell))
        has_sums = has_sums or NOT_CALCULATED in filled
        if _is_footer(label) and not is_total(first):
            self.skipped_lines.append(line)
            return True
        named = is_total(first) and (closed or rest[:1] == ["for"] or _is_footer(label))
        if not (has_sums and (named or is_total(label))):
            return False
        self._settle_waiting([""] * len(row))
        if closed:
            del self._open_headings[closed[-1] :]
        self.totals[line] = row
        self.skipped_lines.append(line)
        return True

    def _drop_last_row(self) -> None:
        """Some rows are a footer or a total only when they end the file."""
        filled = [str(cell) for cell in self._last if cell != ""]
        footer = len(filled) == 1 and (is_total(filled[0]) or _PRINTED_AT.search(filled[0]))
        named = [at for at in self._not_summed if self._last and self._last[at] != ""]
        only_sums = len(self.lines) > 2 and self._not_summed and not named
        if footer or (only_sums and any(self._last[at] != "" for at in self.cells)):
            for cells in (*self.cells.values(), self.headings):
                cells.pop()
            self.skipped_lines.append(line := self.lines.pop())
            if not footer:
                self.totals[line] = self._last


def _is_footer(text: str) -> bool:
    """Such as "Total customers: 12", "Page 1 of 2" or "Generated by ..."."""
    parts = words.split(text)
    if any("".join(parts[:length]) in words.keys("footer") for length in (2, 3)):
        return True
    named = [part for part in parts if not part.isdecimal() and not is_total(part)]
    counted = [part for part in named if part in words.keys("counted")]
    counts = any(map(str.isdecimal, parts))
    return (
        counts
        and len(counted) == 1
        and set(named) <= {*counted, "of", "number", "de", "von", "sur"}
    )
