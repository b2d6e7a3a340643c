"""Read a bank's own formats: OFX, MT940 and CAMT.053."""

import re

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.transfer.reading.statements import camt, mt940, ofx
from cluckwork.transfer.reading.statements.statement import Statement
from cluckwork.transfer.reading.workbook import is_workbook

_HEAD_BYTES = 4096
# What a file of each format starts with, and its reader.
_FORMATS = {
    "OFX": (re.compile(rb"\A\W*(OFXHEADER|OFX>|xml\b.*?<\??OFX\b)", re.S), ofx.read),
    "CAMT.053": (re.compile(rb"\A[^\w<]*<.*?(camt\.053|BkToCstmrStmt)", re.S), camt.read),
    "MT940": (re.compile(rb"^\W*:20:.*?^:(25|60[FM]):", re.S | re.M), mt940.read),
}


def read_statements(data: bytes) -> tuple[str, list[Statement]] | None:
    """The format's name and the file's statements, or None if it is none of these formats."""
    head = b"" if is_workbook(data) else data[:_HEAD_BYTES].replace(b"\0", b"")
    for name, (start, read) in _FORMATS.items():
        if start.search(head):
            try:
                return name, read(data)
            except (SyntaxError, ValueError, ArithmeticError, RuntimeError, LookupError) as error:
                text = msg(
                    "The file is not valid {format} ({cause}). Download it from the bank again.",
                    format=name,
                    cause=str(error)[:120] or type(error).__name__,
                )
                raise Invalid("unreadable_file", text) from None
    return None
