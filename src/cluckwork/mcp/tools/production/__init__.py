"""The tools for grades, units, flocks, daily entries and stock."""

from cluckwork.mcp.tools.production import entries, flocks, grades, stock, withdrawals

GROUPS = [entries.tools, stock.tools, withdrawals.tools, flocks.tools, grades.tools]
