"""Import a spreadsheet: all of it or nothing, and nothing twice."""

from cluckwork.transfer.imports.job import ImportOptions, ImportSummary, Progress
from cluckwork.transfer.imports.service import KINDS, ImportKind, fields_of, import_file

__all__ = [
    "KINDS",
    "ImportKind",
    "ImportOptions",
    "ImportSummary",
    "Progress",
    "fields_of",
    "import_file",
]
