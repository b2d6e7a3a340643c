"""What the guards are told of each area, written by hand rather than read from its declarations.

A module here may have any of these:

ROWS            The access matrix. See `matrix.py`.
write_up        Adds a record of each of its kinds to `Books`. Areas take turns by their `ORDER`.
move_money      Changes what is paid or owed, or a cost, and nothing that a worker may see.
fill_site       Gives the farm whose pages are crawled its records, with markup in their text.
PAGES           A pattern of page paths, and the roles that may open them. The first match holds.
PAGE_RECORDS    For a page path with an id, the records of `Books.ids` that it can show.
PUBLIC          Paths that need no sign-in.
WITHOUT_A_TOOL  Routes that no tool mirrors, each with the reason.
NOT_FREE_TEXT   Input fields that are names, codes or figures. Any other text counts as free.
REVIEWED_TEXT   Text fields that a tool's reply may hold: by name, or as "tool path.to.field".
SHOWS_TEXT      REST lists that show free text which the audit trail does not.
NOT_PAGED       List tools that need no pages.
READS_NAMES     Paged tools whose cost grows with the named or open records, not with the rows.
NOT_EXPORTED    Tables that no export reads, each with the reason.
"""

from functools import cache

from cluckwork.core.discovery import modules_of


@cache
def _areas():
    return sorted(modules_of(__name__), key=lambda area: getattr(area, "ORDER", 100))


def hooks(name):
    return [getattr(area, name) for area in _areas() if hasattr(area, name)]


def listed(name):
    return [each for values in hooks(name) for each in values]


def merged(name):
    return {key: value for values in hooks(name) for key, value in values.items()}
