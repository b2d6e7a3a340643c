"""A route that FastAPI builds only when it is first needed."""

from collections.abc import Callable
from typing import Any

from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope


class LazyRoute(APIRoute):
    """Building all the routes takes a second and 25 MB, and a worker serves few of them.

    The guards read every route's declarations, so a mistake in one still fails the tests.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self.path, self.endpoint = path, endpoint
        self._unbuilt = options
        self._head, self._tail = path.partition("{")[0], path.rpartition("}")[2]

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for an attribute that is not there."""
        if (options := vars(self).pop("_unbuilt", None)) is not None:
            super().__init__(self.path, self.endpoint, **options)
        return super().__getattribute__(name)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """Every request is offered to each route in turn, so most must decline cheaply."""
        path = scope["path"]
        if path.endswith(self._tail) and self._head in path:
            return super().matches(scope)
        return Match.NONE, {}
