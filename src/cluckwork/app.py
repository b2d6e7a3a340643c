"""Assembly: the routers, the tools and the pages become one ASGI app."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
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
from cluckwork.core.idempotency import forget_old_keys
from cluckwork.db.database import Database
from cluckwork.http.problems import problem
from cluckwork.http.runtime import Limiter, Runtime
from cluckwork.http.telemetry import Telemetry, configure_logging, log_failure
from cluckwork.mcp.gate import Gate
from cluckwork.mcp.tools import catalogue
from cluckwork.oauth.fetching import Fetcher, system_resolver
from cluckwork.settings import Settings
from cluckwork.web.routing import missing_page

_CHORES = [forget_old_keys, *oauth.CHORES]
_CHORE_SECONDS = 600


def create_app(settings: Settings) -> FastAPI:
    """`settings` must name a migrated database and a public URL before the app is started."""
    public_url = settings.public_url or "http://127.0.0.1:8000"
    db = Database(settings.database_url or "", settings.pool_size)
    gate = Gate(catalogue(), public_url)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with db, gate.running():
            chores = asyncio.create_task(_do_chores(db))
            yield
            chores.cancel()

    app = FastAPI(
        title="Cluckwork",
        version=version("cluckwork"),
        summary="A sales and production book for egg farms.",
        lifespan=lifespan,
        docs_url=None,  # The bundled viewers load their scripts from another host.
        redoc_url=None,
        # Its spans would record URLs, which can hold a search or an OAuth code.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers={HTTPException: _unrouted},
    )
    app.state.runtime = Runtime(
        db, public_url, Limiter(settings.rate_limit_url), limits.parse(settings.rate_limit)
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


async def _do_chores(db: Database) -> None:
    while True:
        await asyncio.sleep(_CHORE_SECONDS)
        for chore in _CHORES:
            try:
                await chore(db)
            except Exception as error:
                log_failure(error)
