"""Read the rows of a CSV file."""

import csv
import io
from collections.abc import Iterator

from cluckwork.core.errors import Invalid, TooLarge
from cluckwork.core.messages import msg
from cluckwork.transfer.formulas import restore
from cluckwork.transfer.reading.cells import MAX_COLUMNS, Cell

SEPARATORS = ",;\t|"
# Offered more code pages, the library takes a few accented names for Cyrillic or Hebrew.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
MAX_ROW_CHARACTERS = 500_000
_SAVE_IT = msg('Save it as "CSV UTF-8" or .xlsx, and import that.')


def encoding_of(data: bytes) -> str:
    import chardet  # Loaded on first use: most workers never read a file.

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        text = msg("The file is neither text nor a workbook. {remedy}", remedy=_SAVE_IT)
        raise Invalid("unreadable_file", text)
    return encoding


def csv_rows(
    data: bytes, encoding: str, separator: str, *, strict: bool = True
) -> Iterator[list[Cell]]:
    """Every row from row 1, the empty ones too."""
    file = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    number, room = 1, MAX_ROW_CHARACTERS

    def lines() -> Iterator[str]:
        nonlocal room
        while line := file.readline(room + 1):
            if (room := room - len(line)) < 0:
                text = msg(
                    "Row {row} has over {limit} characters. Each record needs a line of its own.",
                    row=number,
                    limit=f"{MAX_ROW_CHARACTERS:,}",
                )
                raise TooLarge("row_too_long", text)
            yield line

    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict):
            yield [restore(cell).strip() for cell in row[:MAX_COLUMNS]]
            number, room = number + 1, MAX_ROW_CHARACTERS
    except UnicodeError:
        text = msg("The file is not in UTF-8, UTF-16 or Windows-1252. {remedy}", remedy=_SAVE_IT)
        raise Invalid("unreadable_file", text) from None
    except csv.Error as error:
        text = msg(
            "Row {row} is not valid CSV ({error}). Look for a quotation mark that is not closed, "
            "or not doubled inside a cell.",
            row=number,
            error=str(error),
        )
        raise Invalid("unreadable_file", text) from None
