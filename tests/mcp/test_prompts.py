import re

import pytest

from tests.mcp.wire import result_of, send
from tests.support.sdk import MODES, sdk_client

ALL = ["evening_close", "month_end", "chase_debts", "recall"]


async def offered(user, path="/mcp"):
    return [each["name"] for each in (await result_of(user, "prompts/list", path=path))["prompts"]]


@pytest.mark.parametrize("mode", MODES)
async def test_the_official_client_lists_and_gets_them(farm, mode):
    async with sdk_client(farm.owner, mode) as client:
        assert [each.name for each in (await client.list_prompts()).prompts] == ALL
        recall = await client.get_prompt("recall", {"flock": "House\n 2", "date_to": ""})
    text = recall.messages[0].content.text
    assert 'flock: "House 2"' in text and "date_to: not given" in text
    assert "cluckwork_trace_eggs" in text


@pytest.mark.parametrize("role", ["owner", "sales", "worker"])
async def test_a_prompt_names_only_tools_that_the_user_has(farm, role):
    user = await farm.client(role)
    tools = {tool["name"] for tool in (await result_of(user, "tools/list"))["tools"]}
    names = await offered(user)
    assert names
    for name in names:
        (message,) = (await result_of(user, "prompts/get", {"name": name}))["messages"]
        assert set(re.findall(r"cluckwork_\w+", message["content"]["text"])) <= tools


async def test_a_prompt_needs_the_role_and_scopes_of_its_tools(farm):
    worker, reader = await farm.client("worker"), await farm.client("owner", ["farm:read"])
    assert await offered(worker) == ["evening_close", "recall"]
    assert await offered(reader) == ALL[1:]
    assert await offered(farm.owner, "/mcp?toolsets=setup") == []
    denied = await send(worker, "prompts/get", {"name": "chase_debts"})
    assert denied.json()["error"]["data"]["code"] == "forbidden"
    challenged = await send(reader, "prompts/get", {"name": "evening_close"})
    assert challenged.status_code == 403
    assert 'scope="daily-entries:write farm:read"' in challenged.headers["WWW-Authenticate"]


@pytest.mark.parametrize(
    "params",
    [
        {"name": "nothing"},
        {"name": "recall", "arguments": {"house": "2"}},
        {"name": "recall", "arguments": {"flock": "x" * 201}},
    ],
)
async def test_a_bad_request_is_invalid_params(farm, params):
    assert (await send(farm.owner, "prompts/get", params)).json()["error"]["code"] == -32602
