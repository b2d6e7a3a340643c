"""The tools, one module for each noun."""

from cluckwork.mcp.registry import Tool
from cluckwork.mcp.tools import commerce, farm, oversight, production

GROUPS = [farm.tools, *commerce.GROUPS, *production.GROUPS, oversight.tools]


def catalogue() -> list[Tool]:
    """Every tool, in the order in which it is listed."""
    return [tool for group in GROUPS for tool in group.declared]
