"""Who may do what, written out by hand rather than read from the declarations.

A row gives the roles (Owner, Manager, Sales, Worker, Read-only), the scope, a REST request, and the
tool call that does the same. `@order` stands for that record's id in `Books.ids`.
"""

from tests.guards.areas import listed

MATRIX = listed("ROWS")
TOOL_ROWS = [row for row in MATRIX if row.call]


def rows_of(tool):
    return [row for row in TOOL_ROWS if row.call.split()[0] == tool]
