"""Factories for the tool shapes that repeat. Each derives its schema from the service's model."""

from cluckwork.mcp.factories.editing import save_tool, update_tool
from cluckwork.mcp.factories.reading import get_tool, list_tool
from cluckwork.mcp.factories.subjects import subject_tool, transition_tool

__all__ = ["get_tool", "list_tool", "save_tool", "subject_tool", "transition_tool", "update_tool"]
