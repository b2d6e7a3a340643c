from dataclasses import replace

import pytest

from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.registry import PREFIX
from tests.guards.books import Books


@pytest.fixture(scope="session")
async def books(new_farm):
    """Shared, so only for reads and dry runs."""
    return await Books.open(await new_farm())


@pytest.fixture
def spoil(server, monkeypatch):
    """Make the running server serve a tool with some of its parts replaced."""

    def serve(name, /, **changes):
        tools = server.app.state.tools
        spoilt = ServedTool(replace(tools[PREFIX + name].tool, **changes))
        monkeypatch.setitem(tools, PREFIX + name, spoilt)

    return serve
