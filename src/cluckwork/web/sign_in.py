"""Signing in, signing out and changing one's password."""

import re
from typing import Annotated

from fastapi import Form, Query, Request, Response
from pydantic import AfterValidator

from cluckwork.core.access import ANY_ROLE, FARM_READ
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.text import clean_text
from cluckwork.http.access import role, scope
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import passwords, sessions
from cluckwork.web import cookies
from cluckwork.web.rendering import redirect, render
from cluckwork.web.routing import (
    PASSWORD_PATH,
    SIGN_IN_PATH,
    Ctx,
    GatewayRoute,
    PublicRoute,
    address_of,
    page_router,
)

public = page_router(route_class=PublicRoute)
router = page_router(role(ANY_ROLE), scope(FARM_READ), route_class=GatewayRoute)


def _internal(path: str) -> str:
    # Browsers read "//host" and "/\host" as another site, and drop tabs and line breaks first.
    return path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else "/"


Next = Annotated[str, Query(), AfterValidator(_internal)]
Typed = Annotated[str, Form(max_length=1000)]


@public.get(SIGN_IN_PATH)
async def sign_in_page(request: Request, next: Next = "/") -> Response:
    return render(request, "sign_in.html", email="", farms=[], next=next)


@public.post(SIGN_IN_PATH)
async def sign_in(
    request: Request, email: Typed = "", password: Typed = "", farm: Typed = "", next: Next = "/"
) -> Response:
    email = clean_text(email).lower()
    address = address_of(request)
    try:
        outcome = await sessions.sign_in(runtime_of(request).db, email, password, address, farm)
    except Refusal as refusal:
        return render(request, "sign_in.html", refusal, email=email, farms=[], next=next)
    if isinstance(outcome, list):
        return render(request, "sign_in.html", email=email, farms=outcome, next=next)
    return _signed_in(request, outcome, next)


@router.post("/sign-out")
async def sign_out(ctx: Ctx, next: Next = "/") -> Response:
    await sessions.sign_out(ctx)
    return redirect(SIGN_IN_PATH if next == "/" else next)


@router.get(PASSWORD_PATH)
async def password_page(request: Request) -> Response:
    return _password_form(request)


@router.post(PASSWORD_PATH)
async def change_password(
    request: Request,
    ctx: Ctx,
    password: Typed = "",
    new_password: Typed = "",
    repeated_password: Typed = "",
    next: Next = "/",
) -> Response:
    try:
        if new_password != repeated_password:
            raise Invalid("passwords_differ", "The two new passwords differ. Type them again.")
        secret = await sessions.change_password(ctx, password, new_password)
    except Refusal as refusal:
        return _password_form(request, refusal)
    return _signed_in(request, secret, next)


def _password_form(request: Request, refusal: Refusal | None = None) -> Response:
    return render(request, "password.html", refusal, min_length=passwords.MIN_LENGTH)


def _signed_in(request: Request, secret: str, next: str) -> Response:
    response = redirect(next)
    cookies.set_cookie(request, response, secret)
    return response
