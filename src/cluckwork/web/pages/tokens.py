"""Personal tokens, for scripts and for assistants that cannot sign in."""

from uuid import UUID

from fastapi import Response

from cluckwork.core.access import ANY_ROLE, FARM_READ
from cluckwork.core.messages import msg
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import tokens
from cluckwork.identity.connections import usable_scopes
from cluckwork.identity.form_keys import spend_key
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.pages.users import confirmed
from cluckwork.web.routing import page_router

PATH = "/settings/tokens"

router = page_router()

confirmations(revoked=msg("Token revoked."))


@router.get(PATH, dependencies=reading(ANY_ROLE))
async def tokens_page(form: RequestForm) -> Response:
    return form.show("settings/tokens.html", tokens=await tokens.list_personal(form.ctx))


@form_page(router, f"{PATH}/new", ANY_ROLE, FARM_READ)
async def create_token(form: RequestForm) -> Response:
    caller = form.ctx.caller
    ticked = form.fields.getlist("scopes") if form.sent else [FARM_READ.name]
    if form.sent:
        with form.keeping_refusal():
            data = form.read(tokens.NewToken, user=caller.user_id, scopes=ticked)
            issued = await tokens.create(await spend_key(await confirmed(form)), data)
            url = runtime_of(form.request).public_url
            return form.show("settings/new_token.html", secret=issued.secret, url=url)
    form.prefill(expires_in_days=90)
    return form.show("settings/token_form.html", offered=usable_scopes(caller), ticked=ticked)


@router.post(PATH + "/{id}/revoke", dependencies=reading(ANY_ROLE))
async def revoke_token(form: RequestForm, id: UUID) -> Response:
    await tokens.revoke(form.write_ctx, id)
    return done(PATH, "revoked")
