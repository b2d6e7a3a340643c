"""Requests as plain data, and a client light enough not to show in their times."""

import json
import time
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPMessage
from typing import Any
from urllib.parse import urlencode

OLD_PROTOCOL, NEW_PROTOCOL = PROTOCOLS = ("2025-11-25", "2026-07-28")
JSON = {"Content-Type": "application/json"}
_IDLE_SECONDS = 40  # Reconnect before the server would close the connection.
_META = {
    "io.modelcontextprotocol/protocolVersion": NEW_PROTOCOL,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class BenchmarkFailed(Exception):
    """A reply was wrong or something went untimed, so the figures cannot be trusted."""


class Refused(BenchmarkFailed):
    """The server turned a call down, through no fault of its own."""

    def __init__(self, message: str, ms: float) -> None:
        super().__init__(message)
        self.ms = ms


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    tool_answer: bytes = b"structuredContent"  # What a tool's reply must hold.


@dataclass(frozen=True)
class Reply:
    body: bytes
    headers: HTTPMessage
    ms: float

    @property
    def data(self) -> Any:
        """A route's JSON, or a tool's structured content."""
        data = json.loads(self.body)
        return data["result"]["structuredContent"] if "jsonrpc" in data else data


def tool_call(name: str, arguments: dict[str, Any], protocol: str = NEW_PROTOCOL) -> Request:
    params: dict[str, Any] = {"name": f"cluckwork_{name}", "arguments": arguments}
    headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": protocol}
    if protocol == NEW_PROTOCOL:
        params["_meta"] = _META
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": params["name"]}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return Request("POST", "/mcp", JSON | headers, json.dumps(message, default=str).encode())


def tools_list() -> Request:
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode()
    return Request("POST", "/mcp", JSON, message, tool_answer=b"inputSchema")


def http_call(method: str, path: str, fields: dict[str, Any]) -> Request:
    """The fields are a GET's query, and any other method's JSON body."""
    if not fields:
        return Request(method, path)
    if method == "GET":
        return Request(method, f"{path}?{urlencode(fields)}")
    return Request(method, path, JSON, json.dumps(fields, default=str).encode())


class Client:
    def __init__(self, port: int, token: str) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.headers = {"Authorization": f"Bearer {token}"}
        self.connection = HTTPConnection("127.0.0.1", port, timeout=600)
        self._last_used = 0.0

    def send(self, request: Request) -> Reply:
        headers = self.headers | request.headers
        if time.monotonic() - self._last_used > _IDLE_SECONDS:
            self.connection.close()
        started = time.perf_counter()
        self.connection.request(request.method, request.path, request.body or None, headers)
        response = self.connection.getresponse()
        body = response.read()
        ms = (time.perf_counter() - started) * 1000
        self._last_used = time.monotonic()
        if response.status >= 400 or (request.path == "/mcp" and request.tool_answer not in body):
            said = body.rpartition(b"<main")[2][:1500]  # A page's cause follows its navigation.
            message = (
                f"{request.method} {request.path} {request.body[:200]!r} "
                f"answered {response.status}: {said!r}"
            )
            faulty = response.status >= 500 or b'"error":{' in body
            raise BenchmarkFailed(message) if faulty else Refused(message, ms)
        return Reply(body, response.headers, ms)

    def tool(self, name: str, /, **arguments: Any) -> Reply:
        return self.send(tool_call(name, arguments))
