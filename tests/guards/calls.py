"""One piece of work, done through either transport. Writes are dry runs, so the books stay put."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from cluckwork.core.access import ROLES
from cluckwork.mcp.registry import PREFIX
from tests.guards.surface import API, assembled

_PLACEHOLDER = re.compile(r'"@(farm_version)"|@(\w+)')


@dataclass(frozen=True)
class Answer:
    """`refusal` is None on success, and otherwise (HTTP status, JSON-RPC code, our code)."""

    refusal: tuple[int, int | None, str] | None
    text: str

    @property
    def data(self):
        return json.loads(self.text)


@dataclass(frozen=True)
class Row:
    roles: str
    scope: str
    request: str
    call: str | None = None
    given: Any = field(default_factory=dict)  # The body or the query, which the tool takes too.

    def __str__(self):
        return f"{self.request} {self.given or ''}".strip()

    @property
    def route(self):
        method, path = self.request.split()
        return assembled().route_at(method, API + path)

    @property
    def tool(self):
        return self.call and assembled().served[PREFIX + self.call.split()[0]].tool

    @property
    def writes(self):
        return not self.request.startswith("GET")

    @property
    def transports(self):
        return {"REST": self.by_rest} | ({"MCP": self.by_tool} if self.call else {})

    @property
    def records(self):
        """The placeholders that stand for a record."""
        return sorted(set(re.findall(r"@(\w+)", repr(self))) - {"today", "farm_version"})

    def admits(self, role):
        return self.roles[ROLES.index(role)] != "."

    def arguments(self, ids):
        named = dict(pair.split("=") for pair in self.call.split()[1:])
        arguments = filled(named | _under_tool_names(self.given), ids)
        arguments = {"items": [arguments]} if self.call.startswith("save_") else arguments
        return arguments | ({"idempotency_key": "a key", "dry_run": True} if self.writes else {})

    async def by_tool(self, client, ids, **more):
        return await call_tool(client, self.tool.name, self.arguments(ids) | more)

    async def by_rest(self, client, ids, **more):
        method, path = filled(self.request, ids).split()
        if isinstance(self.given, bytes):
            options = {"content": self.given, "headers": {"Content-Type": "text/csv"}}
        else:
            options = {"json" if self.writes else "params": filled(self.given, ids) | more}
        if self.writes:
            options["params"] = {"dry_run": True}
        return rest_answer(await client.request(method, path, **options))


def filled(value, ids):
    def id_of(found):
        return str(ids[found[1] or found[2]])

    return json.loads(_PLACEHOLDER.sub(id_of, json.dumps(value)))


def _under_tool_names(value):
    if isinstance(value, dict):
        return {k.removesuffix("_id"): _under_tool_names(v) for k, v in value.items()}
    return [_under_tool_names(each) for each in value] if isinstance(value, list) else value


def rest_answer(response):
    refusal = (response.status_code, None, response.json()["code"]) if response.is_error else None
    return Answer(refusal, response.text)


async def call_tool(client, name, arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    # Encoded here, because the HTTP client will not send a lone surrogate.
    body = json.dumps(message | {"params": {"name": name, "arguments": arguments}})
    headers = {"Content-Type": "application/json", "MCP-Protocol-Version": "2025-11-25"}
    response = await client.server.http.post("/mcp", content=body, headers=client.headers | headers)
    reply = response.json()
    if error := reply.get("error"):
        code = (error.get("data") or {}).get("code")
        return Answer((response.status_code, error["code"], code), response.text)
    if "result" not in reply:
        return rest_answer(response)
    (content,) = reply["result"]["content"]
    if reply["result"].get("isError"):
        return Answer((200, None, json.loads(content["text"])["code"]), content["text"])
    assert json.loads(content["text"]) == reply["result"]["structuredContent"]
    return Answer(None, content["text"])
