from cluckwork.transfer.exports.service import PreparedExport

SHOWN_TEXT: dict[type, str] = {PreparedExport: "url"}
