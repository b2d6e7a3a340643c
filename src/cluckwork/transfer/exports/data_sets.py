"""What can be exported: the data sets of every kind of record."""

from cluckwork.oversight.kinds import AUDITED_KINDS

# A workbook starts with those that can be imported again, in the order in which they must be.
_FIRST = ("customers", "products", "invoices", "payments", "daily-entries")
_DECLARED = {each.name: each for kind in AUDITED_KINDS.values() for each in kind.exports}

DATA_SETS = {name: _DECLARED[name] for name in (*_FIRST, *_DECLARED)}
SCOPE_OF = {each.name: kind.read_scope for kind in AUDITED_KINDS.values() for each in kind.exports}
