"""Requests to /mcp as each revision of the protocol writes them."""

NEW = "2026-07-28"
VERSIONS = ["2025-03-26", "2025-06-18", "2025-11-25", NEW]


def request(method, params, version=NEW, capabilities=None):
    """A message and its headers."""
    headers = {"MCP-Protocol-Version": version} if version else {}
    if version == NEW:
        meta = {
            "io.modelcontextprotocol/protocolVersion": NEW,
            "io.modelcontextprotocol/clientCapabilities": capabilities or {},
        }
        params = params | {"_meta": meta | params.get("_meta", {})}
        name = params.get("name") or params.get("uri")
        headers |= {"Mcp-Method": method} | ({"Mcp-Name": name} if name else {})
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, headers


async def send(user, method, params=None, path="/mcp", **options):
    message, headers = request(method, params or {}, **options)
    return await user.server.http.post(path, json=message, headers=user.headers | headers)


async def result_of(user, method, params=None, **options):
    reply = (await send(user, method, params, **options)).json()
    assert "result" in reply, reply
    return reply["result"]
