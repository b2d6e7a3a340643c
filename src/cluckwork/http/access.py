"""How a route declares its policy and scope, and how the declarations are read back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute, iter_route_contexts

from cluckwork.core.access import Policy, Scope


@dataclass(frozen=True)
class RequireRole:
    policy: Policy

    async def __call__(self, request: Request) -> None:
        request.state.ctx.caller.require(self.policy)


@dataclass(frozen=True)
class RequireScope:
    scope: Scope

    async def __call__(self, request: Request) -> None:
        request.state.ctx.caller.require_scope(self.scope)


def role(policy: Policy) -> Any:
    """A dependency for a route or its router. The route class has set `request.state.ctx`."""
    return Depends(RequireRole(policy))


def scope(required: Scope) -> Any:
    return Depends(RequireScope(required))


@dataclass(frozen=True, slots=True)
class DeclaredRoute:
    name: str
    method: str
    path: str
    policies: list[Policy]
    scopes: list[Scope]


def declared_routes(app: FastAPI) -> list[DeclaredRoute]:
    """Every FastAPI route, with what it and the routers above it declare."""
    found = []
    # `app.routes` hides included routers, and an original route lacks what it inherits.
    for route in iter_route_contexts(app.routes):
        if isinstance(route.original_route, APIRoute):
            calls = list(_calls(route.dependant))
            policies = [call.policy for call in calls if isinstance(call, RequireRole)]
            scopes = [call.scope for call in calls if isinstance(call, RequireScope)]
            found += [
                DeclaredRoute(str(route.name), method, str(route.path), policies, scopes)
                for method in sorted(route.methods or ())
            ]
    return found


def _calls(dependant: Dependant) -> Iterator[object]:
    for dependency in dependant.dependencies:
        yield dependency.call
        yield from _calls(dependency)
