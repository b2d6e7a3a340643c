"""Bearer tokens at the REST and MCP doors."""

import re
from dataclasses import replace

from starlette.requests import Request

from cluckwork.core.context import Context
from cluckwork.core.errors import Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.http.runtime import runtime_of
from cluckwork.identity.authentication import Audience, authenticate

_TOOLSETS = re.compile(r"toolsets=[\w,%+]{0,100}", re.ASCII)


def toolsets_query(request: Request) -> str:
    """A resource's metadata must name the very URL that was called (RFC 9728, 3.3)."""
    query = request.scope["query_string"].decode("latin-1")
    return f"?{query}" if _TOOLSETS.fullmatch(query) else ""


def bearer_secret(request: Request) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated(
            "missing_token", msg("Send a token as `Authorization: Bearer <token>`.")
        )
    return secret.strip()


async def admit(request: Request, audience: Audience) -> Context:
    """Identify the caller and count the call. The context is also left in `request.state.ctx`."""
    runtime = runtime_of(request)
    secret = bearer_secret(request)
    ctx = replace(await authenticate(runtime.db, secret, audience), bearer=secret)
    request.state.ctx = ctx
    # An app's tokens share one allowance, or refreshing would reset it.
    counted = ctx.caller.connection_id or ctx.caller.token_id
    await runtime.limiter.hit(runtime.token_rate, str(counted))
    return ctx
