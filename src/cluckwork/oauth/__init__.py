"""The OAuth authorization server."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI

from cluckwork.db.database import Database

CHORES: list[Callable[[Database], Awaitable[None]]] = []


def install(app: FastAPI) -> None:
    """Add the OAuth endpoints."""
