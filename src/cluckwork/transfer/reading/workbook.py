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
from cluckwork.transfer.reading.cells import Cell, show, without_noise
from cluckwork.transfer.reading.headers import HeaderFinder

MAX_UNZIPPED_BYTES = 250_000_000
MAX_MEMORY_BYTES = 1_500_000_000
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGED = (
    "The file is not a workbook that can be read. It may be damaged, have a password, or be a "
    "zip of other files. Copy the table into a new .xlsx or .csv file, and import that."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def workbook_rows(
    data: bytes, sheet: str | None, usual_sheet: str, finder: HeaderFinder
) -> Iterator[list[Cell]]:
    """Every row from row 1 of the named sheet, else the usual one, else the only one that fits."""
    if data.startswith(ZIP):
        _check_unzipped_size(data)
    # -P keeps the working directory off the child's import path.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump((data, sheet, usual_sheet, finder), child.stdin)
            while (message := pickle.load(child.stdout)) is not None:
                if isinstance(message, tuple):
                    raise Invalid(*message)
                yield message
        except (EOFError, pickle.UnpicklingError):
            raise TooLarge(
                "file_too_large",
                "The sheet is too large to read. Delete any stray cells far below or beside the "
                "table, or save it as .csv.",
            ) from None
        finally:
            child.kill()


def _check_unzipped_size(data: bytes) -> None:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        raise Invalid("unreadable_file", DAMAGED) from None
    if size > MAX_UNZIPPED_BYTES:
        raise TooLarge(
            "file_too_large",
            f"The workbook unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB. "
            "Split it, or save the sheet as .csv.",
        )


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, usual: str, finder: HeaderFinder
) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=False)

    def key(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        if key(sheet.name) == key(wanted or usual):
            return load(sheet.name)
    if wanted is None:
        visible = (load(s.name) for s in sheets if s.visible == SheetVisibleEnum.Visible)
        filled = [sheet for sheet in visible if sheet.height]
        if not filled:
            raise Invalid("empty_file", "The workbook is empty.")
        fitting = [sheet for sheet in filled if not finder.missing(finder.best(_rows(sheet)))]
        if len(candidates := fitting or filled) == 1:
            return candidates[0]
    names = ", ".join(show(sheet.name) for sheet in sheets)
    raise Invalid("sheet_needed", f"Pass --sheet with one of the workbook's sheets: {names}.")


def _rows(sheet: CalamineSheet) -> Iterator[list[Cell]]:
    for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
        yield [_cell(value) for value in row]


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return without_noise(value)
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    return value.value if isinstance(value, CellError) else str(value).strip()


def _send_rows() -> None:
    def send(message: object) -> None:
        sys.stdout.buffer.write(pickle.dumps(message))

    with suppress(ValueError):  # macOS has no such limit, and a lower one may be in force
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    data, *choice = pickle.load(sys.stdin.buffer)
    try:
        for row in _rows(_choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), *choice)):
            send(row)
    except CalamineError as error:
        send(("unreadable_file", f"{DAMAGED} The reader said {show(error)}."))
    except Invalid as refusal:
        send((refusal.code, refusal.message))
    send(None)


if __name__ == "__main__":
    _send_rows()
