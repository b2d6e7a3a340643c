"""The short way for an ordinary `tools/call`, which the gate has already parsed and authorised.

The SDK would parse it again, build a transport for it, and copy the result twice. Whatever is at
all out of the ordinary still goes to the SDK, and a test holds the two ways to the same answers.
"""

from typing import Any

from mcp.shared.exceptions import MCPError
from mcp.shared.inbound import (
    MCP_PARAM_HEADER_PREFIX,
    MCP_PROTOCOL_VERSION_HEADER,
    InboundModernRoute,
    classify_inbound_request,
    find_duplicated_routing_header,
)
from mcp_types import DEFAULT_NEGOTIATED_VERSION, SERVER_INFO_META_KEY
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response

from cluckwork.mcp import asking, views
from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.server import run_tool

_REQUEST_KEYS = {"jsonrpc", "id", "method", "params"}
_PARAMS_KEYS = {"name", "arguments", "_meta"}
_PARAM_HEADER = MCP_PARAM_HEADER_PREFIX.lower()


async def dispatch(
    request: Request, message: dict[str, Any], served: ServedTool, server_info: dict[str, Any]
) -> Response | None:
    """The reply, or None to leave the call to the SDK."""
    version = request.headers.get(MCP_PROTOCOL_VERSION_HEADER, DEFAULT_NEGOTIATED_VERSION)
    capabilities = None
    if version not in HANDSHAKE_PROTOCOL_VERSIONS:
        capabilities = _capabilities(request, message)
        if capabilities is None or (asking.can_ask(capabilities) and not served.tool.read_only):
            return None
    if not _ordinary(request, message, version):
        return None
    head = b'{"jsonrpc":"2.0","id":%b' % to_json(message["id"])
    arguments = message["params"].get("arguments") or {}
    try:
        result = await run_tool(
            request.scope["state"], served, arguments, views.wanted(capabilities)
        )
    except MCPError as failure:
        body = b'%b,"error":%b}' % (head, to_json(failure.error, exclude_none=True))
        return Response(body, 200, media_type="application/json")
    more: dict[str, Any] = {}
    if capabilities is not None:
        meta = (result.meta or {}) | {SERVER_INFO_META_KEY: server_info}
        more = {"resultType": "complete", "_meta": meta}
    body = b'%b,"result":%b}' % (head, result.as_bytes(more))
    return Response(body, media_type="application/json")


def usable_id(id: Any) -> bool:
    return (type(id) is int and abs(id) < 2**63) or (isinstance(id, str) and id.isprintable())


def _ordinary(request: Request, message: dict[str, Any], version: str) -> bool:
    if not (
        message.keys() == _REQUEST_KEYS
        and message["jsonrpc"] == "2.0"
        and usable_id(message["id"])
        and message["params"].keys() <= _PARAMS_KEYS
        and request.headers.get("content-type", "").partition(";")[0] == "application/json"
    ):
        return False
    try:
        validate_client_request("tools/call", version, message["params"])
    except ValidationError:
        return False
    return True


def _capabilities(request: Request, message: dict[str, Any]) -> dict[str, Any] | None:
    """What the client says it can do, if the request passes the newer revision's checks."""
    headers = request.headers.items()
    if find_duplicated_routing_header(headers) or any(
        name.startswith(_PARAM_HEADER) for name, _ in headers
    ):
        return None
    route = classify_inbound_request(message, headers=dict(headers))
    said = route.client_capabilities if isinstance(route, InboundModernRoute) else None
    return said if isinstance(said, dict) else None
