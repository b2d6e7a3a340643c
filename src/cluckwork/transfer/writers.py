"""Write tables a batch of rows at a time, so that memory does not grow with the file."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any, Protocol
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

from cluckwork.transfer.formulas import disarm

Value = str | int | bool | Decimal | date | datetime | UUID | None
Rows = Iterable[Sequence[Value]]

SHEET_ROWS = 1_048_576
SHEET_DIGITS = 15
SHEET_FIRST_DATE = date(1900, 3, 1)


class Writer(Protocol):
    def start_table(self, name: str, header: Sequence[str]) -> None: ...

    def write(self, rows: Rows) -> None: ...

    def finish(self) -> None: ...


class CsvWriter:
    """One table, in UTF-8 with the mark that Excel needs in order to read accents."""

    def __init__(self, out: IO[bytes]) -> None:
        self._out = out

    def start_table(self, name: str, header: Sequence[str]) -> None:
        self._out.write("\ufeff".encode())
        self.write([header])

    def write(self, rows: Rows) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(
            [disarm(value) if isinstance(value, str) else _spell(value) for value in row]
            for row in rows
        )
        self._out.write(text.getvalue().encode())

    def finish(self) -> None:
        self._out.flush()


class ZippedCsvWriter(CsvWriter):
    """Several tables, as a CSV file each."""

    def __init__(self, out: IO[bytes]) -> None:
        super().__init__(io.BytesIO())
        self._archive = ZipFile(out, "w", ZIP_DEFLATED)

    def start_table(self, name: str, header: Sequence[str]) -> None:
        self._out.close()
        self._out = self._archive.open(f"{name}.csv", "w", force_zip64=True)
        super().start_table(name, header)

    def finish(self) -> None:
        self._out.close()
        self._archive.close()


class XlsxWriter:
    """A sheet for each table. Text goes into text cells, which are never run."""

    def __init__(self, out: IO[bytes], scratch: str) -> None:
        # Loaded on first use: most workers never write a workbook.
        from xlsxwriter import Workbook  # type: ignore[import-untyped]

        self._book = Workbook(out, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self._formats: dict[str, Any] = {}
        self._bold = self._book.add_format({"bold": True})

    def start_table(self, name: str, header: Sequence[str]) -> None:
        self._name, self._header, self._sheets = name, header, 0
        self._add_sheet()

    def write(self, rows: Rows) -> None:
        for row in rows:
            if self._row == SHEET_ROWS:
                self._add_sheet()
            for column, value in enumerate(row):
                if value is not None:
                    self._write_cell(column, value)
            self._row += 1

    def finish(self) -> None:
        self._book.close()

    def _add_sheet(self) -> None:
        self._sheets += 1
        name = self._name if self._sheets == 1 else f"{self._name} {self._sheets}"
        self._sheet = self._book.add_worksheet(name)
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, len(self._header) - 1, 16)
        for column, title in enumerate(self._header):
            self._sheet.write_string(0, column, title, self._bold)
        self._row = 1

    def _write_cell(self, column: int, value: Value) -> None:
        # A value that a sheet's own numbers or dates would change is written as text.
        if type(value) is int and abs(value) < 10**SHEET_DIGITS:
            self._sheet.write_number(self._row, column, value)
        elif type(value) is Decimal and len(value.as_tuple().digits) <= SHEET_DIGITS:
            decimals = _spell(value).partition(".")[2]
            style = self._format(f"0.{'0' * len(decimals)}".rstrip("."))
            self._sheet.write_number(self._row, column, float(value), style)
        elif type(value) is date and value >= SHEET_FIRST_DATE:
            self._sheet.write_datetime(self._row, column, value, self._format("yyyy-mm-dd"))
        else:
            self._sheet.write_string(self._row, column, _spell(value))

    def _format(self, pattern: str) -> Any:
        if pattern not in self._formats:
            self._formats[pattern] = self._book.add_format({"num_format": pattern})
        return self._formats[pattern]


@contextmanager
def writer_for(extension: str, out: IO[bytes]) -> Iterator[Writer]:
    """A writer of `csv`, `zip` or `xlsx`, whose scratch files go when the block ends."""
    with TemporaryDirectory(prefix="cluckwork-export-") as scratch:
        if extension == "xlsx":
            yield XlsxWriter(out, scratch)
        else:
            yield ZippedCsvWriter(out) if extension == "zip" else CsvWriter(out)


def _spell(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="seconds")
    return str(value)
