"""What the endpoints that apps call share: CORS, small bodies, and refusals as OAuth errors."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from cluckwork.core.errors import Invalid, Refusal, TooLarge, Unavailable
from cluckwork.core.messages import msg
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http.bodies import BoundedRequest
from cluckwork.http.lazy_route import LazyRoute
from cluckwork.http.problems import retry_header, status_of

# Any site may call these, because no cookie counts here. "*" leaves out Authorization.
_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, *",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Expose-Headers": "Retry-After, WWW-Authenticate",
    "Cache-Control": "no-store",
}


class _SmallRequest(BoundedRequest):
    max_bytes = 16 * 1024


class ProtocolRoute(LazyRoute):
    """Register it for OPTIONS too, and it answers the preflight."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(plain: Request) -> Response:
            request = _SmallRequest(plain.scope, plain.receive)
            try:
                preflight = request.method == "OPTIONS"
                response = Response(status_code=204) if preflight else await handler(request)
            except DatabaseUnavailable:
                down = Unavailable("unavailable", msg("Try again shortly."), retry_after_seconds=2)
                response = _refused(request, down)
            except Refusal as refusal:
                response = _refused(request, refusal)
            response.headers.update(_HEADERS)
            return response

        return handle


def protocol_router() -> APIRouter:
    return APIRouter(route_class=ProtocolRoute, include_in_schema=False)


def _refused(request: Request, refusal: Refusal) -> Response:
    request.state.refusal = refusal.code
    if isinstance(refusal, Invalid):
        status, error = 400, refusal.code
    else:
        status = status_of(refusal)
        error = "invalid_request" if isinstance(refusal, TooLarge) else "temporarily_unavailable"
    body = {"error": error, "error_description": refusal.message}
    return JSONResponse(body, status, retry_header(refusal))
