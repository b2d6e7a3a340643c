"""Signing in, with a password and perhaps a second factor, and signing out."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Form, Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_READ
from cluckwork.core.errors import Invalid, Refusal, Unauthenticated
from cluckwork.core.messages import msg
from cluckwork.core.text import clean_text
from cluckwork.http.access import role, scope
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import sessions, sign_in
from cluckwork.web import cookies, unsent
from cluckwork.web.confirmations import confirmations, warnings
from cluckwork.web.detours import Next
from cluckwork.web.rendering import done, redirect, render
from cluckwork.web.routing import (
    SIGN_IN_PATH,
    SIGN_OUT_PATH,
    Ctx,
    GatewayRoute,
    PublicRoute,
    address_of,
    page_router,
)

CODE_PATH = "/sign-in/code"

# Apart from the session's, so that a half-made sign-in leaves other tabs as they are.
_AWAITING_CODE = cookies.Cookie("cluckwork-code", sign_in.TIME_FOR_CODE)

public = page_router(route_class=PublicRoute)
router = page_router(role(ANY_ROLE), scope(FARM_READ), route_class=GatewayRoute)

Field = Annotated[str, Form(max_length=1000)]

confirmations(signed_out=msg("You are signed out."))
warnings(code_late=msg("That took too long. Sign in again."))


@public.get(SIGN_IN_PATH)
async def sign_in_page(request: Request, next: Next = "/") -> Response:
    return render(request, "account/sign_in.html", email="", farms=[], next=next)


@public.post(SIGN_IN_PATH)
async def take_password(
    request: Request, email: Field = "", password: Field = "", farm: Field = "", next: Next = "/"
) -> Response:
    db, email = runtime_of(request).db, clean_text(email).lower()
    try:
        outcome = await sign_in.with_password(db, email, password, address_of(request), farm)
    except Refusal as refusal:
        return render(request, "account/sign_in.html", refusal, email=email, farms=[], next=next)
    if isinstance(outcome, list):
        return render(request, "account/sign_in.html", email=email, farms=outcome, next=next)
    if not outcome.needs_code:
        return signed_in(request, outcome.secret, redirect(next))
    response = redirect(f"{CODE_PATH}?{urlencode({'next': next})}")
    _AWAITING_CODE.write(request, response, outcome.secret)
    return response


@public.get(CODE_PATH)
async def code_page(request: Request) -> Response:
    return render(request, "account/code.html")


@public.post(CODE_PATH)
async def take_code(request: Request, code: Field = "", next: Next = "/") -> Response:
    try:
        secret = await sign_in.with_code(runtime_of(request).db, _AWAITING_CODE.read(request), code)
    except Unauthenticated:
        return done(f"{SIGN_IN_PATH}?{urlencode({'next': next})}", "code_late")
    except Refusal as refusal:
        return render(request, "account/code.html", refusal)
    response = signed_in(request, secret, redirect(next))
    _AWAITING_CODE.write(request, response, "")
    return response


@router.post(SIGN_OUT_PATH)
async def sign_out(request: Request, ctx: Ctx, next: Next = "/") -> Response:
    await sessions.sign_out(ctx)
    response = done(SIGN_IN_PATH, "signed_out") if next == "/" else redirect(next)
    unsent.COOKIE.write(request, response, "")
    response.headers["Clear-Site-Data"] = '"storage"'  # The offline form, and what waits in it.
    return response


def check_repeated(new_password: str, repeated_password: str) -> None:
    if new_password != repeated_password:
        raise Invalid("passwords_differ", msg("The two new passwords differ. Type them again."))


def signed_in(request: Request, secret: str, response: Response) -> Response:
    cookies.SESSION.write(request, response, secret)
    return response
