"""What every page shares: the session, CSRF, security headers, and refusals as pages."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from cluckwork.core.context import Context
from cluckwork.core.disk import refusing_when_full
from cluckwork.core.errors import Invalid, NotFound, Refusal, Unauthenticated, Unavailable
from cluckwork.core.messages import msg
from cluckwork.db.database import DatabaseUnavailable
from cluckwork.http.bodies import BoundedRequest
from cluckwork.http.lazy_route import LazyRoute
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import sessions
from cluckwork.identity.form_keys import was_sent
from cluckwork.web import cookies, language, unsent
from cluckwork.web.detours import detour
from cluckwork.web.rendering import done, render
from cluckwork.web.validation import InvalidForm

SIGN_IN_PATH = "/sign-in"
SIGN_OUT_PATH = "/sign-out"
PASSWORD_PATH = "/settings/password"
SECOND_FACTOR_SETUP_PATH = "/settings/two-step/new"

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class PageRoute(LazyRoute):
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
            language.current.set(language.of_browser(request))
            try:
                response = await self._answer(request, handler)
            except DatabaseUnavailable:
                response = render(request, "refused.html", _database_unavailable())
            except Refusal as refusal:
                response = render(request, "refused.html", refusal)
            finally:
                await request.close()
            response.headers.update(_HEADERS | {"Content-Security-Policy": policy})
            cookies.set_browser_cookie_if_missing(request, response)
            unsent.forget_once_restored(request, response)
            return response

        return handle

    async def admit(self, request: Request) -> Response | None:
        """Identify the caller, or say where they must go first."""
        runtime = runtime_of(request)
        try:
            session = await sessions.resume(runtime.db, cookies.SESSION.read(request))
        except Unauthenticated:
            return await detour(request, self.path, SIGN_IN_PATH)
        request.state.session, request.state.ctx = session, session.ctx
        language.current.set(session.language or language.current.get())
        await runtime.limiter.hit(runtime.token_rate, str(session.ctx.caller.user_id))
        first = _must_go_first_to(session)
        if first and self.path not in (first, SIGN_OUT_PATH):
            return await detour(request, self.path, first)
        return None

    async def _answer(self, request: Request, handler: Handler) -> Response:
        if elsewhere := await self.admit(request):  # Before a stranger's upload is read.
            return elsewhere
        if request.method in ("GET", "HEAD"):
            return await _run(request, handler)
        form = await _read_form(request)
        cookies.check_csrf(request, form.get("csrf_token"))
        user = cookies.user_tag(request)
        # Someone else has since signed in on another tab, perhaps to another farm.
        shown_to_another = user and cookies.shown_to(form.get("csrf_token")) not in ("", user)
        if shown_to_another and self.path != SIGN_OUT_PATH:
            return await detour(request, self.path, SIGN_IN_PATH)
        response = await _run(request, handler)
        # The first of two taps may have taken away the very right that the form needs.
        forbidden = getattr(request.state, "refusal", None) == "forbidden"
        if forbidden and await was_sent(request.state.ctx, str(form.get("form_key"))):
            return done("/")
        return response


class GatewayRoute(PageRoute):
    may_lead_to_an_app = True


class PublicRoute(GatewayRoute):
    async def admit(self, request: Request) -> None:
        """Anyone may come in."""


def page_router(*declarations: Any, route_class: type[PageRoute] = PageRoute) -> APIRouter:
    return APIRouter(dependencies=declarations, route_class=route_class, include_in_schema=False)


def missing_page(request: Request) -> Response:
    language.current.set(language.of_browser(request))
    response = render(request, "refused.html", NotFound(msg("page"), msg("Check the address.")))
    response.headers.update(_HEADERS | {"Content-Security-Policy": _POLICY})
    return response


def address_of(request: Request) -> str:
    """The server has already taken it from X-Forwarded-For, if a trusted proxy sent that."""
    return request.client.host if request.client else ""


def _must_go_first_to(session: sessions.Session) -> str | None:
    if session.ctx.caller.must_change_password:
        return PASSWORD_PATH
    return SECOND_FACTOR_SETUP_PATH if session.must_add_second_factor else None


async def _read_form(request: Request) -> FormData:
    try:
        with refusing_when_full():  # A large upload waits in a file.
            return await request.form()
    except HTTPException as error:
        problem = msg("The form is unreadable. {cause}", cause=error.detail)
        raise Invalid("invalid_form", problem) from None


async def _run(request: Request, handler: Handler) -> Response:
    try:
        return await handler(request)
    except RequestValidationError as error:
        located = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
        return render(request, "refused.html", InvalidForm(located))
    except Refusal as refusal:
        return render(request, "refused.html", refusal)


def _database_unavailable() -> Unavailable:
    return Unavailable(
        "unavailable",
        msg("The database is down or busy. Wait a moment, then reload this page."),
        retry_after_seconds=2,
    )


async def _context(request: Request) -> Context:
    ctx: Context = request.state.ctx
    return ctx


Ctx = Annotated[Context, Depends(_context)]
