"""Changing one's own password, which replaces the session too."""

import hmac
import secrets
from contextlib import suppress

from fastapi import Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_READ
from cluckwork.core.errors import Refusal, Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.http.access import role, scope
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import sessions
from cluckwork.web import cookies
from cluckwork.web.confirmations import confirmations
from cluckwork.web.detours import Next
from cluckwork.web.rendering import done, render
from cluckwork.web.routing import PASSWORD_PATH, Ctx, GatewayRoute, page_router
from cluckwork.web.sign_in import Field, check_repeated, signed_in

confirmations(password_changed=msg("Your password is changed."))


class _PasswordRoute(GatewayRoute):
    async def admit(self, request: Request) -> Response | None:
        elsewhere = await super().admit(request)
        if elsewhere and request.method == "POST":
            return await _already_changed(request, "/") or elsewhere
        return elsewhere


router = page_router(role(ANY_ROLE), scope(FARM_READ), route_class=_PasswordRoute)


@router.get(PASSWORD_PATH)
async def password_page(request: Request) -> Response:
    return _show(request)


@router.post(PASSWORD_PATH)
async def change_password(
    request: Request,
    ctx: Ctx,
    password: Field = "",
    code: Field = "",
    new_password: Field = "",
    repeated_password: Field = "",
    next: Next = "/",
) -> Response:
    secret = await _next_secret(request)
    try:
        check_repeated(new_password, repeated_password)
        await sessions.change_password(
            ctx, current=password, code=code, new=new_password, secret=secret
        )
    except Refusal as refusal:
        return await _already_changed(request, next) or _show(request, refusal)
    return signed_in(request, secret, done(next, "password_changed"))


def _show(request: Request, refusal: Refusal | None = None) -> Response:
    return render(request, "account/password.html", refusal, nonce=secrets.token_urlsafe(32))


async def _next_secret(request: Request) -> str:
    """The same form gives the same secret, which a copy of the old cookie alone does not."""
    nonce = str((await request.form()).get("nonce") or secrets.token_urlsafe(32))
    old = cookies.SESSION.read(request)
    return f"cw_{hmac.new(old.encode(), nonce.encode(), 'sha256').hexdigest()}"


async def _already_changed(request: Request, next: str) -> Response | None:
    """A second tap finds its session ended by the first, whose reply the browser has dropped."""
    secret = await _next_secret(request)
    with suppress(Unauthenticated):
        await sessions.resume(runtime_of(request).db, secret)
        return signed_in(request, secret, done(next, "password_changed"))
    return None
