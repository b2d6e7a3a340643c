"""The tools, one module for each noun."""

from cluckwork.core.discovery import declared
from cluckwork.mcp.registry import Tool, Tools


def groups() -> list[Tools]:
    return sorted(declared(Tools, __name__), key=lambda group: group.area != "Farm")


def catalogue() -> list[Tool]:
    """Every tool, in the order in which it is listed."""
    return [tool for group in groups() for tool in group.declared]
