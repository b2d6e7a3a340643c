"""The OAuth 2.1 authorization server through which assistants connect."""

from collections.abc import Awaitable, Callable

import httpx2
from fastapi import FastAPI

from cluckwork.db.database import Database
from cluckwork.identity import clients, grants, throttle
from cluckwork.oauth import consent, discovery, endpoints
from cluckwork.oauth.fetching import Fetcher, system_resolver

CHORES: list[Callable[[Database], Awaitable[None]]] = [
    clients.forget_unapproved,
    grants.forget_expired,
    throttle.forget_old_counts,
]


def install(app: FastAPI) -> None:
    app.state.fetcher = Fetcher(system_resolver, httpx2.AsyncHTTPTransport)
    for router in (discovery.router, endpoints.router, consent.router):
        app.include_router(router, include_in_schema=False)
