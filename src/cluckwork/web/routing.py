"""What every page shares: the session, CSRF, security headers, and refusals as pages."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid, NotFound, Refusal, Unauthenticated, Unavailable
from cluckwork.core.inputs import invalid_input
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http.bodies import BoundedRequest
from cluckwork.http.runtime import runtime_of
from cluckwork.identity.authentication import authenticate
from cluckwork.web import cookies
from cluckwork.web.rendering import redirect, render

SIGN_IN_PATH = "/sign-in"
PASSWORD_PATH = "/settings/password"

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class PageRoute(APIRoute):
    """A page for someone who is signed in. It leaves their context in `request.state.ctx`."""

    request_class = BoundedRequest
    # Browsers apply `form-action` to each redirect after a form, and block without a word. A
    # page on the way to an app's callback has to do without it.
    may_lead_to_an_app = False

    def get_route_handler(self) -> Handler:
        handler = super().get_route_handler()
        policy = _POLICY if self.may_lead_to_an_app else f"{_POLICY}; form-action 'self'"

        async def handle(plain: Request) -> Response:
            request = self.request_class(plain.scope, plain.receive)
            try:
                response = await self._answer(request, handler)
            except RequestValidationError as error:
                located = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
                response = render(request, "refused.html", invalid_input(located))
            except DatabaseUnavailable:
                response = render(request, "refused.html", _database_unavailable())
            except Refusal as refusal:
                response = render(request, "refused.html", refusal)
            finally:
                await request.close()
            response.headers.update(_HEADERS | {"Content-Security-Policy": policy})
            cookies.greet(request, response)
            return response

        return handle

    async def admit(self, request: Request) -> Response | None:
        """Identify the caller, or say where they must go first."""
        runtime = runtime_of(request)
        try:
            ctx = await authenticate(runtime.db, cookies.browser_secret(request), "web")
        except Unauthenticated:
            return _detour(request, SIGN_IN_PATH)
        request.state.ctx = ctx
        await runtime.limiter.hit(runtime.token_rate, str(ctx.caller.user_id))
        if ctx.caller.must_change_password and self.path not in (PASSWORD_PATH, "/sign-out"):
            return _detour(request, PASSWORD_PATH)
        return None

    async def _answer(self, request: Request, handler: Handler) -> Response:
        if detour := await self.admit(request):  # Before a stranger's body is read.
            return detour
        if request.method not in ("GET", "HEAD"):
            try:
                form = await request.form()
            except HTTPException as error:
                raise Invalid("invalid_form", f"The form is unreadable. {error.detail}") from None
            cookies.check_csrf(request, form.get("csrf_token"))
        return await handler(request)


class GatewayRoute(PageRoute):
    may_lead_to_an_app = True


class PublicRoute(GatewayRoute):
    async def admit(self, request: Request) -> None:
        """Anyone may come in."""


def page_router(*declarations: Any, route_class: type[PageRoute] = PageRoute) -> APIRouter:
    return APIRouter(dependencies=declarations, route_class=route_class, include_in_schema=False)


def missing_page(request: Request) -> Response:
    response = render(request, "refused.html", NotFound("page", "Check the address."))
    response.headers.update(_HEADERS | {"Content-Security-Policy": _POLICY})
    return response


def address_of(request: Request) -> str:
    """The server has already taken it from X-Forwarded-For, if a trusted proxy sent that."""
    return request.client.host if request.client else ""


def _detour(request: Request, path: str) -> Response:
    here = f"{request.url.path}?{request.url.query}".removesuffix("?")
    if request.method != "GET" or here == "/":
        return redirect(path)
    return redirect(f"{path}?{urlencode({'next': here})}")


def _database_unavailable() -> Unavailable:
    return Unavailable(
        "unavailable",
        "The database is down or busy. Wait a moment, then reload this page.",
        retry_after_seconds=2,
    )


async def _context(request: Request) -> Context:
    ctx: Context = request.state.ctx
    return ctx


Ctx = Annotated[Context, Depends(_context)]
