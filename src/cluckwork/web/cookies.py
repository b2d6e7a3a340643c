"""The one cookie, and the proof that a form came from one of our pages.

Before sign-in the cookie holds a random value, and afterwards the session's secret. Each form
carries a hash of it, which another site can neither read nor work out.
"""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import Response

from cluckwork.core.errors import Forbidden
from cluckwork.http.runtime import runtime_of
from cluckwork.identity.sessions import LIFETIME


def browser_secret(request: Request) -> str:
    """The cookie's value, or a new one for a browser that has none."""
    if not hasattr(request.state, "browser_secret"):
        request.state.browser_secret = request.cookies.get(_name(request)) or secrets.token_hex(32)
    return str(request.state.browser_secret)


def set_cookie(request: Request, response: Response, secret: str) -> None:
    response.set_cookie(
        _name(request),
        secret,
        max_age=int(LIFETIME.total_seconds()),
        secure=_is_https(request),
        httponly=True,
        samesite="lax",  # Strict would hide the session from an app's link to the consent page.
    )


def greet(request: Request, response: Response) -> None:
    # A POST from another site comes without the cookie, and must not replace it.
    if request.method == "GET" and not request.cookies.get(_name(request)):
        set_cookie(request, response, browser_secret(request))


def csrf_token(request: Request) -> str:
    return hmac.new(browser_secret(request).encode(), b"csrf", "sha256").hexdigest()


def check_csrf(request: Request, sent: object) -> None:
    # A program on another port of this host can plant a cookie, but cannot forge this header.
    from_here = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    if not from_here or not hmac.compare_digest(str(sent).encode(), csrf_token(request).encode()):
        raise Forbidden(
            "stale_form",
            "This form is out of date or came from another site. "
            "Go back, reload the page and try again.",
        )


def _is_https(request: Request) -> bool:
    return runtime_of(request).public_url.startswith("https:")


def _name(request: Request) -> str:
    # The prefix stops a neighbouring subdomain from setting it.
    return "__Host-cluckwork" if _is_https(request) else "cluckwork"
