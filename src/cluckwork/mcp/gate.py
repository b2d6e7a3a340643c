"""The door at /mcp: host, origin, token, rate and size are checked before the SDK sees a call."""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from typing import Any
from urllib.parse import urlsplit

import mcp_types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.datastructures import MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from cluckwork.core.access import FARM_READ, MissingScope
from cluckwork.core.errors import Invalid, Refusal, Unauthenticated
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http import problems
from cluckwork.http.bearer import admit
from cluckwork.http.bodies import BoundedRequest
from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.registry import Tool
from cluckwork.mcp.server import build_server

_LOOPBACK = [f"{host}{port}" for host in ("127.0.0.1", "localhost", "[::1]") for port in ("", ":*")]


class Gate:
    def __init__(self, tools: Iterable[Tool], public_url: str) -> None:
        self.tools = {tool.name: ServedTool(tool) for tool in tools}
        self._metadata_url = f"{public_url}/.well-known/oauth-protected-resource/mcp"
        self._security = TransportSecurityMiddleware(_own_hosts(public_url))
        self._sdk = StreamableHTTPSessionManager(
            build_server(self.tools), json_response=True, stateless=True
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._sdk.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = BoundedRequest(scope, receive)
        request.state.operation = "mcp"
        try:
            answer = await self._security.validate_request(request) or await self._check(request)
        except DatabaseUnavailable:
            answer = self._refused(request, problems.database_unavailable())
        except Refusal as refusal:
            answer = self._refused(request, refusal)
        if answer:
            return await answer(scope, receive, send)

        unread = [{"type": "http.request", "body": await request.body()}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        # Every reply is JSON, so a client that names no type, or only that one, is served too.
        MutableHeaders(scope=scope)["accept"] = "application/json, text/event-stream"
        return await self._sdk.handle_request(scope, replay, send)

    async def _check(self, request: BoundedRequest) -> Response | None:
        ctx = await admit(request, "mcp")
        if request.method != "POST":
            return Response(status_code=405, headers={"Allow": "POST"})
        try:
            message = await request.json()
        except Invalid as refusal:
            return _rpc_error(None, mcp_types.PARSE_ERROR, refusal, 400)
        params = message.get("params") if isinstance(message, dict) else None
        if not isinstance(params, dict) or message.get("method") != "tools/call":
            return None
        # The SDK reads numbers as floats, which would round an amount.
        request.state.exact_arguments = params.get("arguments") or {}
        # The body names the tool: older protocols never compare the Mcp-Name header with it.
        served = self.tools.get(str(params.get("name")))
        denial = served and served.tool.denial(ctx.caller)
        if not isinstance(denial, MissingScope):
            return None
        request.state.refusal = denial.code
        response = _rpc_error(message.get("id"), mcp_types.INVALID_REQUEST, denial, 403)
        response.headers["WWW-Authenticate"] = self._challenge(denial.scope.name, denial.code)
        return response

    def _refused(self, request: BoundedRequest, refusal: Refusal) -> Response:
        request.state.refusal = refusal.code
        if not isinstance(refusal, Unauthenticated):
            return problems.refused(refusal)
        # RFC 6750 names no error to a client that has yet to send a token.
        error = None if refusal.code == "missing_token" else refusal.code
        return problems.refused(refusal, self._challenge(FARM_READ.name, error))

    def _challenge(self, scope: str, error: str | None) -> str:
        named = f'error="{error}", ' if error else ""
        return f'Bearer {named}resource_metadata="{self._metadata_url}", scope="{scope}"'


def _own_hosts(public_url: str) -> TransportSecuritySettings:
    """A proxy may pass on a loopback host. Loopback pages may call only a loopback server."""
    public = urlsplit(public_url)
    local_pages = [f"http://{host}" for host in _LOOPBACK] if public.scheme == "http" else []
    return TransportSecuritySettings(
        allowed_hosts=[public.netloc, f"{public.netloc}:443", *_LOOPBACK],
        allowed_origins=[public_url, *local_pages],
    )


def _rpc_error(id: Any, code: int, refusal: Refusal, status: int) -> Response:
    usable = type(id) is int or (isinstance(id, str) and id.isprintable())
    error = {"code": code, "message": refusal.message, "data": {"code": refusal.code}}
    return JSONResponse({"jsonrpc": "2.0", "id": id if usable else None, "error": error}, status)
