"""Assembly: the routers, the tools and the pages become one ASGI app."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import cache
from importlib.metadata import version

import httpx2
import limits
from fastapi import APIRouter, FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.routing import Route

from cluckwork import oauth
from cluckwork.api import health, openapi
from cluckwork.core.discovery import declared
from cluckwork.db.database import Database
from cluckwork.http.problems import problem
from cluckwork.http.runtime import Limiter, Runtime
from cluckwork.http.telemetry import Telemetry, configure_logging
from cluckwork.jobs import queue
from cluckwork.mcp.gate import Gate
from cluckwork.mcp.tools import catalogue
from cluckwork.oauth.fetching import Fetcher, system_resolver
from cluckwork.settings import Settings
from cluckwork.web.routing import missing_page


def create_app(settings: Settings, *, run_jobs: bool = True) -> FastAPI:
    """`settings` must name a migrated database and a public URL before the app is started."""
    db = Database(settings.database_url or "", settings.pool_size, settings.site())
    public_url = db.site.public_url
    gate = Gate(catalogue(), public_url)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with db, gate.running(), queue.running(db) if run_jobs else nullcontext():
            yield

    app = FastAPI(
        title="Cluckwork",
        version=version("cluckwork"),
        summary="A sales and production book for egg farms.",
        docs_url=None,  # The bundled viewers load their scripts from another host.
        redoc_url=None,
        # Its spans would record URLs, which can hold a search or an OAuth code.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers={HTTPException: _unrouted},
    )
    # Given to `FastAPI`, it would also look for dependencies that live as long as the app. We have
    # none, and looking would build every route.
    app.router.lifespan_context = lifespan
    app.state.runtime = Runtime(
        db=db,
        public_url=public_url,
        limiter=Limiter(settings.rate_limit_url),
        token_rate=limits.parse(settings.rate_limit),
        allowed_origins=tuple(filter(None, settings.allowed_origins.split(","))),
        client_documents=settings.client_documents,
    )
    app.state.tools = gate.tools
    app.state.fetcher = Fetcher(system_resolver, httpx2.AsyncHTTPTransport)
    # Two routes, because a mount or a slash redirect answers 307, which clients do not follow.
    app.router.routes[:0] = [Route("/mcp", gate), Route("/mcp/", gate)]
    # `include_router` would build every route a second time: 9 MB and a third of a second.
    routers = declared(APIRouter, "cluckwork.api", "cluckwork.web")
    routers += [*oauth.ROUTERS, health.probes(settings.metrics_token)]
    routes = [route for router in routers for route in router.routes]
    # `/customers/balances` must come before `/customers/{id}`.
    app.router.routes += sorted(routes, key=lambda route: "{" in getattr(route, "path", ""))
    app.add_middleware(Telemetry)
    app.openapi = cache(lambda: openapi.document(app))  # type: ignore[method-assign]
    return app


def worker() -> FastAPI:
    """The app of one `cluckwork serve` worker, configured by the environment."""
    settings = Settings()
    configure_logging(settings.log_level)
    app = create_app(settings)
    # What exists now lives for ever, and a reply's many small objects hold no cycles.
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    return app


async def _unrouted(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 404 and "text/html" in request.headers.get("accept", ""):
        return missing_page(request)
    code = {404: "not_found", 405: "method_not_allowed"}.get(error.status_code, "bad_request")
    return problem(error.status_code, code, error.detail, headers=error.headers)
