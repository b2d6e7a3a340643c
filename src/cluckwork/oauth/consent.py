"""The authorization endpoint, which is the consent page. The request stays in its URL."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, cast

from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import InvalidClientError
from fastapi import Form, Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_READ, READING_SCOPES
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.messages import msg
from cluckwork.db.bridge import run_sync
from cluckwork.http.access import role, scope
from cluckwork.identity import connections
from cluckwork.oauth.callbacks import destination
from cluckwork.oauth.descriptions import document_host, introduced_client
from cluckwork.oauth.flows import CodeFlow, Consent
from cluckwork.oauth.models import OAuthRequest
from cluckwork.oauth.server import AUTHORIZE_PATH, Server
from cluckwork.web.rendering import render
from cluckwork.web.routing import Ctx, GatewayRoute, page_router

# Sign-in comes first, so a stranger can neither bounce a browser off us nor make us fetch a URL.
router = page_router(role(ANY_ROLE), scope(FARM_READ), route_class=GatewayRoute)


@dataclass(frozen=True, slots=True)
class _Asking:
    server: Server
    flow: CodeFlow

    def answer(self, consent: Consent | None) -> Response:
        return self.server.create_authorization_response(self.flow.request, consent, self.flow)


@router.get(AUTHORIZE_PATH)
async def consent_page(request: Request, ctx: Ctx) -> Response:
    await connections.require_switched_on(ctx)
    asking = await run_sync(_validate, request)
    if isinstance(asking, Response):
        return asking
    return await _page(request, asking.flow)


@router.post(AUTHORIZE_PATH)
async def answer_consent(
    request: Request,
    ctx: Ctx,
    scopes: Annotated[list[str], Form(alias="scope", default_factory=list)],
    decision: Annotated[str, Form()] = "",
    password: Annotated[str, Form(max_length=1000)] = "",
    code: Annotated[str, Form(max_length=100)] = "",
) -> Response:
    asking = await run_sync(_validate, request)
    if isinstance(asking, Response):
        return asking
    consent = Consent(ctx, scopes, password, code) if decision == "approve" else None
    try:
        return await run_sync(asking.answer, consent)
    except Refusal as refusal:
        return await _page(request, asking.flow, scopes, refusal)


def _validate(request: Request) -> _Asking | Response:
    """A faulty request goes back to the app, but only to a callback that is the app's own."""
    server = Server(request, introduced_client)
    asked = OAuthRequest(request, request.query_params.multi_items())
    try:
        return _Asking(server, cast(CodeFlow, server.get_consent_grant(asked, request.state.ctx)))
    except OAuth2Error as error:
        if error.redirect_uri:
            return server.handle_error_response(asked, error)
        advice = msg("Remove Cluckwork from the app and add it again.")
        if isinstance(error, InvalidClientError):
            text = msg("This app is not registered here. {advice}", advice=advice)
            raise Invalid("invalid_client", text) from None
        text = msg(
            "The app sent a faulty request: {problem} {advice}",
            problem=error.description,
            advice=advice,
        )
        raise Invalid("invalid_request", text) from None


async def _page(
    request: Request,
    flow: CodeFlow,
    ticked: Collection[str] | None = None,
    refusal: Refusal | None = None,
) -> Response:
    ctx, client = request.state.ctx, flow.client.client
    held = await connections.scopes_held(ctx, client.id, flow.audience)
    if ticked is None:
        ticked = connections.suggested_scopes((flow.request.scope or "").split(), held)
    offered = connections.usable_scopes(ctx.caller)
    return render(
        request,
        "consent.html",
        refusal,
        app_name=client.description.name,
        publisher=document_host(client.id),
        destination=destination(flow.redirect_uri or ""),
        replaces=bool(held),
        reads_free_text=flow.audience == "api",
        reading=[each for each in offered if each in READING_SCOPES],
        writing=[each for each in offered if each not in READING_SCOPES],
        ticked=ticked,
    )
