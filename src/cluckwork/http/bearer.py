"""Bearer tokens at the REST and MCP doors."""

from starlette.requests import Request

from cluckwork.core.context import Context
from cluckwork.core.errors import Unauthenticated
from cluckwork.http.runtime import runtime_of
from cluckwork.identity.authentication import Audience, authenticate


def bearer_secret(request: Request) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated("missing_token", "Send a token as `Authorization: Bearer <token>`.")
    return secret.strip()


async def admit(request: Request, audience: Audience) -> Context:
    """Identify the caller and count the call. The context is also left in `request.state.ctx`."""
    runtime = runtime_of(request)
    ctx = await authenticate(runtime.db, bearer_secret(request), audience)
    request.state.ctx = ctx
    # An app's tokens share one allowance, or refreshing would reset it.
    counted = ctx.caller.connection_id or ctx.caller.token_id
    await runtime.limiter.hit(runtime.token_rate, str(counted))
    return ctx
