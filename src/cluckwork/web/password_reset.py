"""Resetting a forgotten password through a mailed link."""

from typing import Annotated

from fastapi import Query, Request, Response

from cluckwork.core.errors import Refusal
from cluckwork.core.messages import msg
from cluckwork.core.text import clean_text
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import password_reset
from cluckwork.web import language
from cluckwork.web.confirmations import confirmations
from cluckwork.web.rendering import done, render
from cluckwork.web.routing import SIGN_IN_PATH, PublicRoute, address_of, page_router
from cluckwork.web.sign_in import Field, check_repeated

FORGOT_PATH = "/sign-in/forgot"

public = page_router(route_class=PublicRoute)

Token = Annotated[str, Query(max_length=100)]

confirmations(
    link_sent=msg("If that email has an account, a link is on its way. It works for an hour."),
    password_reset=msg("Your password is changed. Sign in with the new one."),
)


@public.get(FORGOT_PATH)
async def forgot_password_page(request: Request) -> Response:
    return render(request, "account/forgot.html")


@public.post(FORGOT_PATH)
async def ask_for_link(request: Request, email: Field = "") -> Response:
    db, email = runtime_of(request).db, clean_text(email).lower()
    if not db.site.sends_mail:
        return render(request, "account/forgot.html")
    try:
        await password_reset.request_link(db, email, address_of(request), language.current.get())
    except Refusal as refusal:
        return render(request, "account/forgot.html", refusal)
    return done(SIGN_IN_PATH, "link_sent")


@public.get(password_reset.LINK_PATH)
async def reset_password_page(request: Request, token: Token = "") -> Response:
    try:
        ctx = await password_reset.open_link(runtime_of(request).db, token)
    except Refusal as refusal:
        return render(request, "account/forgot.html", refusal)
    return render(request, "account/reset.html", farm=ctx.farm.name)


@public.post(password_reset.LINK_PATH)
async def reset_password(
    request: Request, token: Token = "", new_password: Field = "", repeated_password: Field = ""
) -> Response:
    try:
        ctx = await password_reset.open_link(runtime_of(request).db, token)
    except Refusal as refusal:
        return render(request, "account/forgot.html", refusal)
    try:
        check_repeated(new_password, repeated_password)
        await password_reset.finish(ctx, new_password)
    except Refusal as refusal:
        return render(request, "account/reset.html", refusal, farm=ctx.farm.name)
    return done(SIGN_IN_PATH, "password_reset")
