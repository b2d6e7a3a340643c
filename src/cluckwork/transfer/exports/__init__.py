"""Export one data set, or the whole farm from one snapshot.

An export that is not one table of a kind of record is an `Export` at the top level of any module
in this package.
"""

from cluckwork.transfer.exports.data_sets import DATA_SETS, WHOLE_FARM
from cluckwork.transfer.exports.definition import ExportOptions
from cluckwork.transfer.exports.service import EXPORTS, Download, export_file, offered_to

__all__ = [
    "DATA_SETS",
    "EXPORTS",
    "WHOLE_FARM",
    "Download",
    "ExportOptions",
    "export_file",
    "offered_to",
]
