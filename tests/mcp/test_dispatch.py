"""The short way for `tools/call` must answer exactly as the SDK does."""

import json
import re

import pytest

from cluckwork.mcp import gate
from cluckwork.mcp.calls import ServedTool
from tests.mcp.wire import NEW, VERSIONS, request

UI = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}}
AWKWARD = 'Zoë "Z" \\ \u2028 </script> 🥚'
SAVE = {"items": [{"name": AWKWARD}], "idempotency_key": "one"}
ORDINARY = [
    {"name": "cluckwork_get_farm"},
    {"name": "cluckwork_get_farm", "arguments": {}, "_meta": {"progressToken": 1}},
    {"name": "cluckwork_list_customers", "arguments": {"limit": "10"}},
    {"name": "cluckwork_read_aging", "arguments": {}},
    {"name": "cluckwork_save_customers", "arguments": SAVE},
    {"name": "cluckwork_list_customers", "arguments": {"limit": 1.5}},
    {"name": "cluckwork_get_customer", "arguments": {"customer": "Nobody"}},
]
ODD_PARAMS = [
    {"arguments": None},
    {"arguments": []},
    {"arguments": "{}"},
    {"_meta": {"progressToken": {}}},
    {"_meta": {"io.modelcontextprotocol/clientCapabilities": []}},
    {"_meta": {"io.modelcontextprotocol/clientCapabilities": {"elicitation": 1}}},
    {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}},
    {"task": {}},
    {"requestState": 1},
]
ODD_MESSAGES = [{"id": id} for id in ("", "a\n", -1, 2**70, 1.0, True, None)] + [
    {"jsonrpc": "1.0"},
    {"extra": 1},
]
ODD_HEADERS = [
    {"Content-Type": "text/plain"},
    {"Content-Type": "application/json; charset=utf-8"},
    {"MCP-Protocol-Version": "1999-01-01"},
    {"Mcp-Name": "cluckwork_list_customers"},
    {"Mcp-Method": "tools/list"},
    {"Mcp-Param-Limit": "1"},
    {"Mcp-Session-Id": "stale"},
]


@pytest.fixture
def compare(farm, server, monkeypatch):
    """Sends a request both ways, checks that they agree, and says if the short way took it."""
    dispatch = gate.dispatch

    async def both_ways(message, headers):
        taken, answers = [], []

        async def short(*args):
            taken.append(await dispatch(*args))
            return taken[0]

        async def never(*_):
            return None

        for way in (short, never):
            monkeypatch.setattr(gate, "dispatch", way)
            reply = await server.http.post(
                "/mcp", json=message, headers=farm.owner.headers | headers
            )
            text = re.sub(reply.headers["x-request-id"], "", reply.text)
            kind = reply.headers.get("content-type")
            body = json.loads(text) if text and kind == "application/json" else text
            answers.append((reply.status_code, kind, body))
        assert answers[0] == answers[1], (message, headers)
        return any(taken)

    return both_ways


@pytest.mark.parametrize("version", [None, *VERSIONS])
async def test_ordinary_calls_take_the_short_way_to_the_same_answer(farm, compare, version):
    await farm.owner.tool("save_customers", **SAVE)
    for params in ORDINARY:
        for capabilities in [{}, UI] if version == NEW else [{}]:
            assert await compare(*request("tools/call", params, version, capabilities)), params


@pytest.mark.parametrize("version", ["2025-11-25", NEW])
async def test_odd_calls_get_the_sdks_answer(compare, version):
    for odd in ODD_PARAMS:
        await compare(*request("tools/call", ORDINARY[0] | odd, version))
    message, headers = request("tools/call", ORDINARY[0], version)
    for odd in ODD_MESSAGES:
        await compare(message | odd, headers)
    for odd in ODD_HEADERS:
        await compare(message, headers | odd)
    assert not await compare({k: v for k, v in message.items() if k != "id"}, headers)


@pytest.mark.parametrize("version", ["2025-11-25", NEW])
async def test_a_fault_of_ours_reads_the_same(compare, monkeypatch, version):
    async def broken(*_):
        raise KeyError("private")

    monkeypatch.setattr(ServedTool, "call", broken)
    assert await compare(*request("tools/call", ORDINARY[0], version))
