"""Sending someone to sign in first, and then back to the page or form that they were on."""

import re
from typing import Annotated
from urllib.parse import urlencode, urlsplit

from fastapi import Query, Request, Response
from pydantic import AfterValidator
from starlette.exceptions import HTTPException

from cluckwork.core.messages import msg
from cluckwork.http.bodies import MAX_BODY_BYTES
from cluckwork.web import cookies, places, unsent
from cluckwork.web.confirmations import warnings
from cluckwork.web.rendering import redirect

warnings(
    form_kept=msg(
        "Your form has not been saved, because you were no longer signed in or have a step to "
        "finish here. What you typed will come back afterwards."
    ),
    form_lost=msg(
        "That was not saved, because you were no longer signed in or have a step to finish here. "
        "Do it again afterwards."
    ),
)


def _internal(path: str) -> str:
    # Browsers read "//host" and "/\host" as another site, and drop tabs and line breaks first.
    return path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else "/"


Next = Annotated[str, Query(), AfterValidator(_internal)]


async def detour(request: Request, route_path: str, to: str) -> Response:
    here = _address(str(request.url))
    if request.method == "GET":
        return redirect(to if here == "/" else f"{to}?{urlencode({'next': here})}")
    if "cluckwork-outbox" in request.headers:  # The service worker keeps its own copy.
        return Response(status_code=403, headers={"Cluckwork-Detour": to})
    if route_path == "/sign-out":
        return redirect(f"{to}?done=signed_out")
    if not places.has_page(request, route_path):  # A button on some other page.
        here, packed = _address(request.headers.get("referer", "/")), None
    else:
        packed = await _packed_form(request)
    outcome = "form_kept" if packed else "form_lost"
    response = redirect(f"{to}?{urlencode({'next': here, 'done': outcome})}")
    if packed:
        unsent.COOKIE.write(request, response, packed)
    return response


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "/"
    return f"{parts.path}?{parts.query}".removesuffix("?")


async def _packed_form(request: Request) -> str | None:
    """No CSRF token is asked for, since its cookie may be gone too and nothing is written."""
    length = request.headers.get("content-length", "")
    small = length.isdecimal() and int(length) <= MAX_BODY_BYTES
    plain = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    if not (small and plain and cookies.is_from_this_site(request)):
        return None
    try:
        form = await request.form()
    except HTTPException:
        return None
    is_ours = "form_key" in form and cookies.shown_to(form.get("csrf_token"))
    return unsent.pack(request, form) if is_ours else None
