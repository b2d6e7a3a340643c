"""Import a file: all of it or nothing, and nothing twice."""

from cluckwork.transfer.imports.options import ImportOptions
from cluckwork.transfer.imports.service import KINDS, ImportKind, fields_of, import_file
from cluckwork.transfer.imports.summary import ImportSummary

__all__ = ["KINDS", "ImportKind", "ImportOptions", "ImportSummary", "fields_of", "import_file"]
