"""One user's connection to the MCP endpoint."""

import secrets
from dataclasses import dataclass
from typing import Any

import httpx2

PREFIX = "cluckwork_"
PROTOCOL = "2025-11-25"


@dataclass(frozen=True)
class Reply:
    tool: str
    text: str  # What a model is shown.
    data: Any
    refused: bool


class Endpoint:
    def __init__(self, http: httpx2.AsyncClient, token: str) -> None:
        self._http = http
        self._headers = {"Authorization": f"Bearer {token}", "MCP-Protocol-Version": PROTOCOL}
        self.instructions = ""
        self.tools: dict[str, dict[str, Any]] = {}

    async def connect(self) -> None:
        client = {"name": "cluckwork-evals", "version": "1"}
        hello = {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client}
        self.instructions = (await self._ask("initialize", hello)).json()["result"]["instructions"]
        listed = (await self._ask("tools/list", {})).json()["result"]["tools"]
        self.tools = {tool["name"]: tool for tool in listed}

    def writes(self, tool: str) -> bool:
        return tool in self.tools and not self.tools[tool]["annotations"]["readOnlyHint"]

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        response = await self._ask("tools/call", {"name": tool, "arguments": arguments})
        if not (result := response.json().get("result")):
            return Reply(tool=tool, text=response.text, data=None, refused=True)
        return Reply(
            tool=tool,
            text="\n".join(part.get("text", "") for part in result["content"]),
            data=result.get("structuredContent"),
            refused=bool(result.get("isError")),
        )

    def completed(self, tool: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """A written-down call may leave out the tool's prefix and the idempotency key."""
        tool = PREFIX + tool.removeprefix(PREFIX)
        key = {"idempotency_key": secrets.token_hex(8)} if self.writes(tool) else {}
        return tool, key | arguments

    async def do(self, tool: str, /, **arguments: Any) -> Any:
        """For the evaluation's own calls, which must work."""
        reply = await self.call(*self.completed(tool, arguments))
        if reply.refused:
            raise RuntimeError(f"{tool} was refused: {reply.text}")
        return reply.data

    async def customers(self) -> Any:
        """From the REST API, since no list that a tool gives holds their details."""
        return (await self._http.get("/api/v1/customers", headers=self._headers)).json()["items"]

    async def _ask(self, method: str, params: dict[str, Any]) -> httpx2.Response:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return await self._http.post("/mcp", json=message, headers=self._headers)
