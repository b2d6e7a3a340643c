"""The door at /mcp: host, origin, token, rate, size, role and scope are all checked here."""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from typing import Any

import mcp_types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cluckwork.core.access import FARM_READ, Caller, MissingScope
from cluckwork.core.errors import Forbidden, Invalid, Refusal, Unauthenticated
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http import problems
from cluckwork.http.bearer import admit, toolsets_query
from cluckwork.http.bodies import BoundedRequest
from cluckwork.mcp import origins, prompts, views
from cluckwork.mcp.calls import ServedTool
from cluckwork.mcp.dispatch import dispatch, usable_id
from cluckwork.mcp.registry import Tool, toolsets_named
from cluckwork.mcp.server import build_server


class Gate:
    def __init__(self, tools: Iterable[Tool], public_url: str) -> None:
        self.tools = {tool.name: ServedTool(tool) for tool in tools}
        self._metadata_url = f"{public_url}/.well-known/oauth-protected-resource/mcp"
        server = build_server(self.tools, public_url)
        self._server_info = server.server_info_stamp
        self._sdk = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        self._guarded: ASGIApp | None = None

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._sdk.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["state"]["operation"] = "mcp"
        self._guarded = self._guarded or origins.guarded(self._serve, scope["app"].state.runtime)
        await self._guarded(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = BoundedRequest(scope, receive)
        try:
            answer = await self._answer(request)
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

    async def _answer(self, request: BoundedRequest) -> Response | None:
        """None leaves the request to the SDK."""
        caller = (await admit(request, "mcp")).caller
        if request.method != "POST":
            return Response(status_code=405, headers={"Allow": "POST"})
        try:
            request.state.toolsets = toolsets_named(request.query_params.getlist("toolsets"))
            message = await request.json()
        except Invalid as refusal:
            unparsed = refusal.code != "unknown_toolset"
            code = mcp_types.PARSE_ERROR if unparsed else mcp_types.INVALID_REQUEST
            return _rpc_error(None, code, refusal, 400)
        params = message.get("params") if isinstance(message, dict) else None
        if not isinstance(params, dict):
            return None
        request.state.exact_params = params
        needed = self._needed(message.get("method"), params)
        for served in needed:
            if denial := served.tool.denial(caller):
                return self._denied(request, message.get("id"), denial, caller)
        if needed and message["method"] == "tools/call":
            return await dispatch(request, message, needed[0], self._server_info)
        return None

    def _needed(self, method: object, params: dict[str, Any]) -> list[ServedTool]:
        """The tools that the caller must be allowed. A prompt or a view is as open as its tools.

        The body names the tool: older protocols never compare the Mcp-Name header with it.
        """
        names: Iterable[str] = ()
        if method == "tools/call":
            names = [str(params.get("name"))]
        elif method == "resources/read":
            names = [views.tool_name(str(params.get("uri")))]
        elif method == "prompts/get":
            names = prompts.tools_needed(str(params.get("name")))
        return [self.tools[name] for name in names if name in self.tools]

    def _denied(
        self, request: BoundedRequest, id: Any, denial: Forbidden, caller: Caller
    ) -> Response:
        request.state.refusal = denial.code
        if not isinstance(denial, MissingScope):
            return _rpc_error(id, mcp_types.INVALID_REQUEST, denial, 200)
        response = _rpc_error(id, mcp_types.INVALID_REQUEST, denial, 403)
        # A client steps up with just the scopes named here, so those that it holds are named too.
        scopes = " ".join(sorted({*caller.scopes, denial.scope.name}))
        response.headers["WWW-Authenticate"] = self._challenge(request, scopes, denial.code)
        return response

    def _refused(self, request: BoundedRequest, refusal: Refusal) -> Response:
        request.state.refusal = refusal.code
        if not isinstance(refusal, Unauthenticated):
            return problems.refused(refusal)
        # RFC 6750 names no error to a client that has yet to send a token.
        error = None if refusal.code == "missing_token" else refusal.code
        return problems.refused(refusal, self._challenge(request, FARM_READ.name, error))

    def _challenge(self, request: BoundedRequest, scopes: str, error: str | None) -> str:
        named = f'error="{error}", ' if error else ""
        metadata = self._metadata_url + toolsets_query(request)
        return f'Bearer {named}resource_metadata="{metadata}", scope="{scopes}"'


def _rpc_error(id: Any, code: int, refusal: Refusal, status: int) -> Response:
    error = {"code": code, "message": refusal.message, "data": {"code": refusal.code}}
    reply = {"jsonrpc": "2.0", "id": id if usable_id(id) else None, "error": error}
    return JSONResponse(reply, status)
