"""Registration, tokens and revocation."""

from urllib.parse import parse_qsl

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.db.bridge import run_sync
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import clients
from cluckwork.identity.throttle import network_of
from cluckwork.oauth.descriptions import Registration, known_client, parse
from cluckwork.oauth.flows import GRANT_TYPES
from cluckwork.oauth.models import OAuthRequest
from cluckwork.oauth.routing import protocol_router
from cluckwork.oauth.server import REGISTER_PATH, REVOKE_PATH, TOKEN_PATH, Server
from cluckwork.web.routing import address_of

router = protocol_router()

_POST = ["POST", "OPTIONS"]


@router.api_route(REGISTER_PATH, methods=_POST)
async def register_client(request: Request) -> Response:
    asked = parse(Registration, await request.body())
    description = asked.description()
    db = runtime_of(request).db
    client_id, secret = await clients.register(db, description, address_of(request))
    registered = {
        "client_id": client_id,
        "client_id_issued_at": int(clock.now().timestamp()),
        "client_name": description.name,
        "redirect_uris": description.redirect_uris,
        "token_endpoint_auth_method": asked.auth_method(),
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    }
    if secret:
        registered |= {"client_secret": secret, "client_secret_expires_at": 0}
    return JSONResponse(registered, 201)


@router.api_route(TOKEN_PATH, methods=_POST)
async def issue_tokens(request: Request) -> Response:
    form = await _form(request)
    return await run_sync(Server(request, known_client).create_token_response, form)


@router.api_route(REVOKE_PATH, methods=_POST)
async def revoke_token(request: Request) -> Response:
    form, server = await _form(request), Server(request, known_client)
    return await run_sync(lambda: server.create_endpoint_response("revocation", form))


async def _form(request: Request) -> OAuthRequest:
    runtime = runtime_of(request)
    await runtime.limiter.hit(runtime.token_rate, f"oauth {network_of(address_of(request))}")
    if "application/x-www-form-urlencoded" not in request.headers.get("content-type", "").lower():
        raise Invalid("invalid_request", msg("Send the body as application/x-www-form-urlencoded."))
    pairs = parse_qsl((await request.body()).decode(errors="replace"))
    single = [name for name, _ in pairs if name != "resource"]
    if len(single) != len(set(single)):
        raise Invalid("invalid_request", msg("Send each parameter once."))
    # Apps repeat the scope that they first asked for. Honouring it would drop, within the
    # hour, whatever else the user ticked. The reply says what the token holds (RFC 6749, 3.3).
    return OAuthRequest(request, [pair for pair in pairs if pair[0] != "scope"])
