"""The routes that all named records share: list, create, read, edit, delete and each move."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query

from cluckwork.api.routing import Ctx, WriteCtx
from cluckwork.core.access import FARM_READ, Policy, Scope
from cluckwork.core.inputs import Partial
from cluckwork.core.lifecycle import DELETED, VERBS
from cluckwork.core.paging import Page
from cluckwork.core.register import NameQuery, Register
from cluckwork.http.access import role, scope


def add_register_routes(
    router: APIRouter,
    register: Register[Any],
    new: type[Partial],
    patch: type[Partial],
    *,
    readers: Policy,
    writers: Policy,
    write_scope: Scope,
    query: type[NameQuery] = NameQuery,
) -> None:
    """For the kind `grade` the routes are named `list_grades`, `create_grade`, `archive_grade`…"""
    kind, view = register.kind, register.view
    many, one = f"/{kind}s", f"/{kind}s/{{id}}"
    reading = [role(readers), scope(FARM_READ)]

    def add(method: str, path: str, name: str, does: str, access: list[Any], **more: Any) -> Any:
        more.setdefault("response_model", view)
        return router.api_route(
            path, methods=[method], name=name, description=does, dependencies=access, **more
        )

    def add_move(to: str, policy: Policy) -> None:
        async def move(ctx: WriteCtx, id: UUID) -> Any:
            return await register.move(ctx, id, to)

        verb, access = VERBS[to], [role(policy), scope(write_scope)]
        if to == DELETED:
            add("DELETE", one, f"delete_{kind}", f"Delete a {kind} never used.", access)(move)
        else:
            add("POST", f"{one}/{verb}", f"{verb}_{kind}", f"Make a {kind} {to}.", access)(move)

    async def page(ctx: Ctx, filters: Annotated[query, Query()]) -> Any:  # type: ignore[valid-type]
        return await register.page(ctx, filters)

    async def create(ctx: WriteCtx, data: new) -> Any:  # type: ignore[valid-type]
        return await register.create(ctx, data)

    async def get(ctx: Ctx, id: UUID) -> Any:
        return await register.get(ctx, id)

    async def update(ctx: WriteCtx, id: UUID, data: patch) -> Any:  # type: ignore[valid-type]
        return await register.update(ctx, id, data)

    writing = [role(writers), scope(write_scope)]
    paged = Page[view]  # type: ignore[valid-type]
    add("GET", many, f"list_{kind}s", f"List {kind}s by name.", reading, response_model=paged)(page)
    add("POST", many, f"create_{kind}", f"Add a {kind}.", writing, status_code=201)(create)
    add("GET", one, f"get_{kind}", f"Read one {kind}.", reading)(get)
    add("PATCH", one, f"update_{kind}", "Change the given fields; null clears.", writing)(update)
    for to, policy in register.lifecycle.policies.items():
        add_move(to, policy)
