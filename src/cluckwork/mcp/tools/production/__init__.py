"""The tools for grades, units, flocks, daily entries and stock."""

from cluckwork.mcp.registry import Tools

GROUPS: list[Tools] = []
