"""Find the header row, and which of its columns holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from cluckwork.core.errors import Invalid
from cluckwork.transfer.reading.cells import Cell, show
from cluckwork.transfer.reading.columns import Column

MAX_TITLE_ROWS = 30
MAX_COLUMNS = 500


@dataclass(frozen=True)
class Header:
    line: int
    titles: list[str]
    positions: dict[str, int]  # by field

    @property
    def score(self) -> tuple[int, int]:
        return len(self.positions), sum(map(bool, self.titles))

    def title(self, position: int) -> str:
        return self.titles[position] or f"column {position + 1}"


class HeaderFinder:
    """Recognises the usual headers, and those that the caller has mapped to fields."""

    def __init__(self, columns: Sequence[Column], mapped: Mapping[str, str], currency: str) -> None:
        self._needed = [(column.field, *column.unless) for column in columns if column.required]
        self._currency = currency.casefold()
        fields = {self._key(column.field): column.field for column in columns}
        if unknown := [name for name in mapped if self._key(name) not in fields]:
            raise Invalid(
                "unknown_field",
                f"--map names {show(unknown[0])}, which is not a field of this import. "
                f"The fields are: {', '.join(fields.values())}.",
            )
        self._mapped = {fields[self._key(name)]: title for name, title in mapped.items()}
        taken = {self._key(title) for title in mapped.values()}
        self._keys = {
            column.field: [key for key in map(self._key, column.headers) if key not in taken]
            for column in columns
        } | {field: [self._key(title)] for field, title in self._mapped.items()}

    def best(self, rows: Iterable[Sequence[Cell]]) -> Header:
        """The row that names the most fields; what stands above it is a title."""
        first_rows = islice(rows, MAX_TITLE_ROWS + 1)
        candidates = (self._match(line, row) for line, row in enumerate(first_rows, 1))
        return max(candidates, key=lambda header: header.score, default=Header(1, [], {}))

    def missing(self, header: Header) -> list[str]:
        return [fields[0] for fields in self._needed if header.positions.keys().isdisjoint(fields)]

    def check(self, header: Header) -> None:
        if not any(header.titles):
            raise Invalid("empty_file", "The file is empty. It needs a row of column names.")
        seen = f"Row {header.line} has: {', '.join(map(show, filter(None, header.titles)))}."
        for field, title in self._mapped.items():
            if title and field not in header.positions:
                raise Invalid("missing_column", f"There is no column {show(title)}. {seen}")
        if missing := self.missing(header):
            options = " ".join(f"--map {field}=COLUMN" for field in missing)
            raise Invalid(
                "missing_column",
                f"No column was recognised for {', '.join(missing)}. {seen} "
                f"Add or rename a column, or pass {options}.",
            )
        keys = [self._key(title) for title in header.titles]
        for position in header.positions.values():
            if keys.count(keys[position]) > 1:
                raise Invalid(
                    "repeated_column",
                    f"Two columns are named {show(header.titles[position])}. Rename one of them.",
                )

    def _match(self, line: int, row: Sequence[Cell]) -> Header:
        titles = [str(cell) for cell in row[:MAX_COLUMNS]]
        free = {self._key(title): position for position, title in enumerate(titles) if title}
        positions = {}
        for field, keys in self._keys.items():
            if key := next((key for key in keys if key in free), None):
                positions[field] = free.pop(key)
        return Header(line, titles, positions)

    def _key(self, title: str) -> str:
        """`*Invoice #` and `invoice_no` are one header, as are `Amount (USD)` and `amount`."""
        plain = unicodedata.normalize("NFKC", title[:300]).casefold().replace("#", " no")
        words = re.findall(r"[^\W_]+|\+", plain)  # The grade A+ is not the grade A.
        return "".join(word for word in words if word != self._currency) or plain
