"""Export one data set, or the whole farm from one snapshot."""

from cluckwork.transfer.exports.data_sets import DATA_SETS
from cluckwork.transfer.exports.service import WHOLE_FARM, Download, ExportOptions, export_file

__all__ = ["DATA_SETS", "WHOLE_FARM", "Download", "ExportOptions", "export_file"]
