"""The cookies, and the proof that a form came from one of our pages.

`SESSION` holds the session's secret. `BROWSER` holds a random value that outlasts sessions, so that
signing in on one tab breaks no form on another. Each form carries a hash of that value, which
another site can neither read nor work out, followed by the id of the user it was shown to.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta

from starlette.requests import Request
from starlette.responses import Response

from cluckwork.core.errors import Forbidden
from cluckwork.core.messages import msg
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import sessions

_PROOF_LENGTH = 64


@dataclass(frozen=True, slots=True)
class Cookie:
    name: str
    lifetime: timedelta

    def read(self, request: Request) -> str:
        return request.cookies.get(self._full_name(request), "")

    def write(self, request: Request, response: Response, value: str) -> None:
        """An empty value removes the cookie."""
        response.set_cookie(
            self._full_name(request),
            value,
            max_age=int(self.lifetime.total_seconds()) if value else 0,
            secure=_is_https(request),
            httponly=True,
            samesite="lax",  # Strict would hide the session from an app's link to the consent page.
        )

    def _full_name(self, request: Request) -> str:
        # The prefix stops a neighbouring subdomain from setting it.
        return f"__Host-{self.name}" if _is_https(request) else self.name


SESSION = Cookie("cluckwork", sessions.LIFETIME)
BROWSER = Cookie("cluckwork-browser", timedelta(days=400))  # The longest that browsers allow.


def set_browser_cookie_if_missing(request: Request, response: Response) -> None:
    # A POST from another site comes without the cookie, and must not replace it.
    if request.method == "GET" and not BROWSER.read(request):
        BROWSER.write(request, response, _browser_secret(request))


def csrf_token(request: Request) -> str:
    return _proof(request) + user_tag(request)


def user_tag(request: Request) -> str:
    """Who is signed in, if anyone is, as a form's token names them."""
    ctx = getattr(request.state, "ctx", None)
    return str(ctx.caller.user_id.hex) if ctx else ""


def shown_to(sent_token: object) -> str:
    """The tag of the user whom the form was shown to."""
    return str(sent_token)[_PROOF_LENGTH:]


def is_from_this_site(request: Request) -> bool:
    # A program on another port of this host can plant a cookie, but cannot forge this header.
    return request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")


def check_csrf(request: Request, sent_token: object) -> None:
    proof = str(sent_token)[:_PROOF_LENGTH].encode()
    if not is_from_this_site(request) or not hmac.compare_digest(proof, _proof(request).encode()):
        raise Forbidden(
            "stale_form",
            msg(
                "This form is out of date or came from another site. "
                "Go back, reload the page and try again."
            ),
        )


def _proof(request: Request) -> str:
    return hmac.new(_browser_secret(request).encode(), b"csrf", "sha256").hexdigest()


def _browser_secret(request: Request) -> str:
    if not hasattr(request.state, "browser_secret"):
        request.state.browser_secret = BROWSER.read(request) or secrets.token_hex(32)
    return str(request.state.browser_secret)


def _is_https(request: Request) -> bool:
    return runtime_of(request).public_url.startswith("https:")
