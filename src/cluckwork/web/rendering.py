"""Templates become responses here. Whatever they are given is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cluckwork.core.errors import Refusal, Unauthenticated
from cluckwork.http.problems import retry_header, status_of
from cluckwork.web import language, vocabulary
from cluckwork.web.cookies import csrf_token

templates = Environment(
    loader=PackageLoader("cluckwork.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=vocabulary.printable,
    extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
)
templates.install_null_translations(newstyle=True)  # type: ignore[attr-defined]
templates.policies["ext.i18n.trimmed"] = True
templates.globals.update(vocabulary.GLOBALS)  # With our own `gettext` and its kin.
templates.filters.update(vocabulary.FILTERS)


def render(
    request: Request, template: str, /, refusal: Refusal | None = None, **values: Any
) -> Response:
    """A page. With a `refusal` it shows the message and takes its HTTP status."""
    html = templates.get_template(template).render(
        request=request,
        ctx=getattr(request.state, "ctx", None),
        session=getattr(request.state, "session", None),
        page_language=language.current.get(),
        csrf_token=csrf_token(request),
        refusal=refusal,
        **values,
    )
    if refusal is None:
        return HTMLResponse(html)
    request.state.refusal = refusal.code
    # A 401 promises an HTTP challenge, and a form is none.
    status = 403 if isinstance(refusal, Unauthenticated) else status_of(refusal)
    return HTMLResponse(html, status, retry_header(refusal))


def redirect(location: str) -> Response:
    return RedirectResponse(location, 303)


def done(path: str, what: str = "saved") -> Response:
    """Go on to a page that says so, by a key of `confirmations`. Reloading it sends nothing."""
    return redirect(f"{path}{'&' if '?' in path else '?'}done={what}")
