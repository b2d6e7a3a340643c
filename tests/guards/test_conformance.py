"""The scenarios of the official MCP conformance suite that apply to a stateless server.

The others need sessions, streams or media, or prompts and resources of the suite's own design.
"""

import asyncio
import re

import pytest

from cluckwork.http import bearer

SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-simple-text",
    "tools-call-error",
    "prompts-list",
    "resources-list",
    "dns-rebinding-protection",
]


@pytest.fixture
def url(server, farm, monkeypatch):
    """The suite sends no token, and calls tools by names of its own and with no arguments."""
    monkeypatch.setattr(bearer, "bearer_secret", lambda _: farm.owner.token)
    tools = server.app.state.tools
    monkeypatch.setitem(tools, "test_simple_text", tools["cluckwork_get_farm"])
    monkeypatch.setitem(tools, "test_error_handling", tools["cluckwork_get_customer"])
    return f"{server.url}/mcp"


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_conformance_scenario_passes(node_clients, url, scenario, tmp_path):
    process = await asyncio.create_subprocess_exec(
        *(node_clients / "node_modules/.bin/conformance", "server"),
        *("--url", url, "--scenario", scenario),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    said = (await process.communicate())[0].decode()
    assert process.returncode == 0, said
    assert re.search(r"Passed: ([1-9])/\1, 0 failed, 0 warnings", said), said
