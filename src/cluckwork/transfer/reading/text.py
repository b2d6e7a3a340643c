"""Read the rows of a CSV file."""

import csv
import io
from collections.abc import Iterator

from cluckwork.core.errors import Invalid
from cluckwork.transfer.formulas import restore
from cluckwork.transfer.reading.cells import Cell

SEPARATORS = ",;\t|"
# Offered more code pages, the library takes a few accented names for Cyrillic or Hebrew.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
REMEDY = 'Save it as "CSV UTF-8" or .xlsx, and import that.'


def encoding_of(data: bytes) -> str:
    import chardet  # Loaded on first use: most workers never read a file.

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Invalid("unreadable_file", f"The file is neither text nor a workbook. {REMEDY}")
    return encoding


def csv_rows(
    data: bytes, encoding: str, separator: str, *, strict: bool = True
) -> Iterator[list[Cell]]:
    """Every row from row 1, the empty ones too."""
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    rows_read = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            rows_read += 1
            yield [restore(cell).strip() for cell in row]
    except UnicodeError:
        raise Invalid(
            "unreadable_file", f"The file is not in UTF-8, UTF-16 or Windows-1252. {REMEDY}"
        ) from None
    except csv.Error as error:
        raise Invalid(
            "unreadable_file",
            f"Row {rows_read + 1} is not valid CSV ({error}). Look for a quotation mark that is "
            "not closed, or not doubled inside a cell.",
        ) from None
