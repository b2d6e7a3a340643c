"""The OAuth 2.1 authorization server through which assistants connect."""

from collections.abc import Awaitable, Callable

from cluckwork.db.database import Database
from cluckwork.identity import clients, grants, throttle
from cluckwork.oauth import consent, discovery, endpoints

ROUTERS = [discovery.router, endpoints.router, consent.router]
CHORES: list[Callable[[Database], Awaitable[None]]] = [
    clients.forget_unapproved,
    grants.forget_expired,
    throttle.forget_old_counts,
]
