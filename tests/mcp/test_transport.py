"""What real clients send to /mcp, and what each must get back."""

import json

import pytest

from tests.support.farm import Farm
from tests.support.sdk import MODES, sdk_client
from tests.support.server import serving

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
JSON = {"Content-Type": "application/json"}


def call(name, **arguments):
    params = {"name": f"cluckwork_{name}", "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params}


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
async def test_both_paths_answer_without_a_redirect(farm, server, path):
    stranger = await server.http.post(path, json=LIST)
    assert stranger.status_code == 401
    assert stranger.headers["WWW-Authenticate"] == (
        f'Bearer resource_metadata="{server.url}/.well-known/oauth-protected-resource/mcp", '
        'scope="farm:read"'
    )
    assert (await server.http.post(path, json=LIST, headers=farm.owner.headers)).status_code == 200


async def test_an_unknown_token_is_challenged_as_invalid(server):
    response = await server.http.post("/mcp", json=LIST, headers={"Authorization": "Bearer cw_no"})
    assert response.status_code == 401
    assert 'error="invalid_token"' in response.headers["WWW-Authenticate"]


@pytest.mark.parametrize("version", ["2025-03-26", "2025-06-18", "2025-11-25"])
async def test_initialize_agrees_each_version_and_opens_no_session(farm, server, version):
    params = {
        "protocolVersion": version,
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    response = await server.http.post("/mcp", json=message, headers=farm.owner.headers)
    assert response.json()["result"]["protocolVersion"] == version
    instructions = response.json()["result"]["instructions"]
    assert "cluckwork_get_farm" in instructions and len(instructions) < 2048
    assert instructions.endswith(f"send the user to {server.url}/settings")
    assert "mcp-session-id" not in response.headers


@pytest.mark.parametrize("mode", ["auto", *MODES])
async def test_the_official_client_lists_and_calls(farm, mode):
    async with sdk_client(farm.owner, mode) as client:
        listed = await client.list_tools()
        assert listed.tools == (await client.list_tools()).tools
        result = await client.call_tool("cluckwork_get_farm")
        refused = await client.call_tool("cluckwork_list_customers", {"limit": 0})
    assert listed.tools[0].name == "cluckwork_get_farm"
    assert listed.cache_scope == "private"
    assert result.structured_content["currency"] == "USD"
    assert json.loads(result.content[0].text) == result.structured_content
    assert refused.is_error
    assert json.loads(refused.content[0].text)["code"] == "invalid_input"


@pytest.mark.parametrize("accept", ["application/json", "*/*", None])
async def test_any_accept_header_gets_json(farm, server, accept):
    request = server.http.build_request("POST", "/mcp", json=LIST, headers=farm.owner.headers)
    del request.headers["accept"]
    if accept:
        request.headers["accept"] = accept
    response = await server.http.send(request)
    assert response.status_code == 200
    assert response.headers["content-type"] == "application/json"


async def test_only_the_public_host_and_origin_are_served(database_url):
    async with serving(database_url, public_url="https://eggs.example") as server:
        owner = (await Farm.open(server)).owner

        async def status(**headers):
            return (await owner.rpc("tools/list", headers=headers)).status_code

        assert await status(Host="eggs.example", Origin="https://eggs.example") == 200
        assert await status(Host="other.example") == 421
        assert await status(Host="eggs.example", Origin="https://other.example") == 403
        assert await status(Host="eggs.example", Origin="http://localhost:3000") == 403


async def test_the_operator_can_allow_an_origin(database_url):
    maker = "https://assistant.example"
    async with serving(database_url, allowed_origins=maker) as server:
        owner = (await Farm.open(server)).owner
        asking = {
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization, mcp-protocol-version",
        }
        preflight = await server.http.options("/mcp", headers=asking | {"Origin": maker})
        stranger = await server.http.post("/mcp", json=LIST, headers={"Origin": maker})
        served = await owner.rpc("tools/call", call("get_farm")["params"], {"Origin": maker})
        other = await server.http.options("/mcp", headers=asking | {"Origin": "https://b.example"})
    replies = [preflight, stranger, served, other]
    assert [each.status_code for each in replies] == [200, 401, 200, 403]
    assert [each.headers.get("access-control-allow-origin") for each in replies] == [
        *[maker] * 3,
        None,
    ]
    assert "authorization" in preflight.headers["access-control-allow-headers"]
    assert "access-control-allow-credentials" not in preflight.headers
    assert "WWW-Authenticate" in stranger.headers["access-control-expose-headers"]


@pytest.mark.parametrize("method", ["GET", "DELETE"])
async def test_there_is_no_stream_or_session_to_reach(farm, server, method):
    response = await server.http.request(method, "/mcp", headers=farm.owner.headers)
    assert (response.status_code, response.headers["Allow"]) == (405, "POST")


async def test_the_tool_in_the_body_is_the_one_gated(farm, server):
    worker = await farm.client("worker")
    headers = worker.headers | {"Mcp-Name": "cluckwork_get_farm"}
    response = await server.http.post("/mcp", json=call("list_customer_balances"), headers=headers)
    assert (response.status_code, response.json()["error"]["code"]) == (200, -32600)


async def test_a_missing_scope_is_a_challenge(farm, server):
    reader = await farm.client("owner", ["farm:read"])
    response = await server.http.post("/mcp", json=call("record_payment"), headers=reader.headers)
    assert response.status_code == 403
    assert (response.json()["id"], response.json()["error"]["code"]) == (7, -32600)
    assert 'error="insufficient_scope"' in response.headers["WWW-Authenticate"]
    assert 'scope="farm:read sales:write"' in response.headers["WWW-Authenticate"]


async def test_an_unknown_tool_is_invalid_params(farm, server):
    response = await server.http.post("/mcp", json=call("nothing"), headers=farm.owner.headers)
    assert response.json()["error"]["code"] == -32602


@pytest.mark.parametrize(
    ("body", "status"), [("{", 400), ("[" * 5000, 400), ("[]", 400), (" " * 2**20 + "{}", 413)]
)
async def test_a_bad_body_is_refused(farm, server, body, status):
    response = await server.http.post("/mcp", content=body, headers=farm.owner.headers | JSON)
    assert response.status_code == status


async def test_a_json_number_is_never_rounded(farm, server):
    async def price(number):
        items = [{"name": "Manure", "price": "NUMBER"}]
        body = json.dumps(call("save_products", items=items, idempotency_key=number))
        response = await server.http.post(
            "/mcp", content=body.replace('"NUMBER"', number), headers=farm.owner.headers | JSON
        )
        return json.loads(response.json()["result"]["content"][0]["text"])

    saved = await price("90071992547409.93")
    assert saved["items"][0]["record"]["price"]["amount"] == "90071992547409.93"
    assert (await price("1.0000000000000000001"))["code"] == "too_precise"
