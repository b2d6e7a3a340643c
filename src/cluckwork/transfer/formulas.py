"""Keep a spreadsheet from running CSV text as a formula, in a way that import can undo."""

import re

# Where the list separator is a semicolon or a tab, a cell also starts after one of those or
# after a line break. Apostrophes already there count as part of the start, so that `disarm`
# can be reversed exactly.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"(?=['\" ]*[-=+@\uff0d\uff1d\uff0b\uff20])"
_ARMED = re.compile(_CELL_START + _FORMULA)
_DISARMED = re.compile(_CELL_START + "'" + _FORMULA)


def disarm(text: str) -> str:
    """Put an apostrophe, the spreadsheet's mark for text, before anything like a formula."""
    return _ARMED.sub("'", text)


def restore(text: str) -> str:
    return _DISARMED.sub("", text) if "'" in text else text
