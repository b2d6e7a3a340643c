"""The hosts under which /mcp answers, and the web pages that may call it."""

from urllib.parse import urlsplit

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from cluckwork.http.runtime import Runtime

_LOOPBACK = [f"{host}{port}" for host in ("127.0.0.1", "localhost", "[::1]") for port in ("", ":*")]


def guarded(app: ASGIApp, runtime: Runtime) -> ASGIApp:
    """A proxy may pass on a loopback host. Loopback pages may call only a loopback server."""
    public = urlsplit(runtime.public_url)
    local_pages = [f"http://{host}" for host in _LOOPBACK] if public.scheme == "http" else []
    security = TransportSecurityMiddleware(
        TransportSecuritySettings(
            allowed_hosts=[public.netloc, f"{public.netloc}:443", *_LOOPBACK],
            allowed_origins=[runtime.public_url, *local_pages, *runtime.allowed_origins],
        )
    )
    if runtime.allowed_origins:
        app = CORSMiddleware(
            app,
            allow_origins=runtime.allowed_origins,
            allow_methods=["POST", "GET", "DELETE"],  # So that a client can read the 405.
            allow_headers=["*"],
            expose_headers=["WWW-Authenticate", "Retry-After", "X-Request-Id"],
        )

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await security.validate_request(Request(scope))
        await (refusal or app)(scope, receive, send)

    return check
