"""Read one sheet of a workbook, in a process of its own.

The library lays a sheet out as a full grid, so a small file with one stray far-off cell can take
gigabytes. Only a separate process can be held to a limit, and be lost without harm.
"""

import io
import pickle
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cluckwork.core.errors import Invalid, TooLarge
from cluckwork.core.messages import Joined, Remedy, msg
from cluckwork.transfer import words
from cluckwork.transfer.reading.cells import (
    MAX_COLUMNS,
    NOT_CALCULATED,
    Cell,
    show,
    without_noise,
)
from cluckwork.transfer.reading.headers import HeaderFinder
from cluckwork.transfer.reading.results import cells_without_results

MAX_UNZIPPED_BYTES = 250_000_000
# A reader gets this much, and more in step with what the workbook really holds.
BASE_MEMORY_BYTES = 80_000_000
_MEMORY_FOR_EACH_BYTE = 5
_ROWS_SENT_AT_ONCE = 500
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = msg(
    "The file is not a workbook that can be read. It may be damaged, have a password, or be a "
    "zip of other files. Copy the table into a new .xlsx or .csv file, and import that."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def workbook_rows(
    data: bytes, sheet: str | None, usual_sheet: str, finder: HeaderFinder
) -> Iterator[list[Cell]]:
    """Every row from row 1 of the named sheet, else the usual one, else the only one that fits."""
    size = _unzipped_size(data) if data.startswith(ZIP) else len(data) * 2
    memory = BASE_MEMORY_BYTES + _MEMORY_FOR_EACH_BYTE * size
    # -P keeps the working directory off the child's import path.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(memory)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump((data, sheet, usual_sheet, finder), child.stdin)
            while rows := pickle.load(child.stdout):
                if isinstance(rows, tuple):
                    code, text, remedies, details = rows
                    raise Invalid(code, text, *remedies, **details)
                yield from rows
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            text = msg(
                "The sheet is too large to read. Delete any stray cells far below or beside the "
                "table, or save it as .csv."
            )
            raise TooLarge("file_too_large", text) from None
        finally:
            child.kill()


def _unzipped_size(data: bytes) -> int:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        raise Invalid("unreadable_file", _DAMAGED) from None
    if size > MAX_UNZIPPED_BYTES:
        text = msg(
            "The workbook unzips to more than {size} MB. Split it, or save the sheet as .csv.",
            size=MAX_UNZIPPED_BYTES // 10**6,
        )
        raise TooLarge("file_too_large", text)
    return size


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, usual: str, finder: HeaderFinder
) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=False)

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        if words.key(sheet.name) == words.key(wanted or usual):
            return load(sheet.name)
    if wanted is None:
        visible = (load(s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible)
        filled = [sheet for sheet in visible if sheet.height]
        if not filled:
            raise Invalid("empty_file", msg("The workbook is empty."))
        headers = [(sheet, finder.best(_rows(sheet))) for sheet in filled]
        for headings in (False, True):
            fitting = [sheet for sheet, header in headers if not finder.missing(header, headings)]
            if len(fitting) == 1:
                return fitting[0]
        if len(filled) == 1:
            return filled[0]
    names = [sheet.name for sheet in sheets]
    raise Invalid(
        "sheet_needed",
        msg("The workbook has the sheets {names}.", names=Joined(tuple(map(show, names)))),
        Remedy(msg("To pick one"), "sheet", "NAME", msg("Sheet")),
        sheets=names,
    )


def _rows(sheet: CalamineSheet) -> Iterator[list[Cell]]:
    for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
        yield [_cell(value) for value in row[:MAX_COLUMNS]]


def _marked_rows(sheet: CalamineSheet, data: bytes) -> Iterator[list[Cell]]:
    missing = cells_without_results(data, sheet.name) if data.startswith(ZIP) else {}
    first_column = sheet.start[1] if sheet.start else 0  # The library leaves out those before it.
    for number, row in enumerate(_rows(sheet)):
        for column in missing.get(number, ()):
            if 0 <= column - first_column < len(row):
                row[column - first_column] = NOT_CALCULATED
        yield row


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return without_noise(value)
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    return value.value if isinstance(value, CellError) else str(value)


def _send_rows(memory_bytes: int) -> None:
    def send(message: object) -> None:
        sys.stdout.buffer.write(pickle.dumps(message))

    with suppress(ValueError):  # macOS has no such limit, and a lower one may be in force
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    data, *choice = pickle.load(sys.stdin.buffer)
    try:
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), *choice)
        rows = _marked_rows(sheet, data)
        while batch := list(islice(rows, _ROWS_SENT_AT_ONCE)):
            send(batch)
    except CalamineError as error:
        text = msg("{damaged} The reader said {error}.", damaged=_DAMAGED, error=show(error))
        send(("unreadable_file", text, (), {}))
    except Invalid as refusal:
        send((refusal.code, refusal.text, refusal.remedies, refusal.details))
    send(None)


if __name__ == "__main__":
    _send_rows(int(sys.argv[1]))
