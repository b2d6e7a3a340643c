"""Factories for the tool shapes that repeat. Each derives its schema from the service's model."""

from cluckwork.mcp.factories.editing import save_tool, update_tool
from cluckwork.mcp.factories.reading import get_tool, list_tool
from cluckwork.mcp.factories.records import record_tool, shared_transition_tool, transition_tool

__all__ = [
    "get_tool",
    "list_tool",
    "record_tool",
    "save_tool",
    "shared_transition_tool",
    "transition_tool",
    "update_tool",
]
