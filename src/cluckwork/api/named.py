"""The routes that all named records share: list, create, read and edit."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query

from cluckwork.api.routing import Ctx, WriteCtx
from cluckwork.core.access import Policy
from cluckwork.core.inputs import Partial
from cluckwork.core.named import NamedRecords, NameQuery
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope


def add_named_routes(
    router: APIRouter,
    records: NamedRecords[Any],
    new: type[Partial],
    patch: type[Partial],
    *,
    writers: Policy,
    query: type[NameQuery] = NameQuery,
) -> None:
    """For the kind `grade` the routes are named `list_grades`, `create_grade`, `get_grade`…"""
    kind, view = records.kind.name, records.view
    many, one = records.kind.api_path, records.kind.api_path + "/{id}"
    reading = [role(records.kind.readers), scope(records.kind.read_scope)]

    def add(method: str, path: str, name: str, does: str, access: list[Any], **more: Any) -> Any:
        more.setdefault("response_model", view)
        return router.api_route(
            path, methods=[method], name=name, description=does, dependencies=access, **more
        )

    async def page(ctx: Ctx, filters: Annotated[query, Query()]) -> Any:  # type: ignore[valid-type]
        return await records.page(ctx, filters)

    async def create(ctx: WriteCtx, data: new) -> Any:  # type: ignore[valid-type]
        return await records.create(ctx, data)

    async def get(ctx: Ctx, id: UUID) -> Any:
        return await records.get(ctx, id)

    async def update(ctx: WriteCtx, id: UUID, data: patch) -> Any:  # type: ignore[valid-type]
        return await records.update(ctx, id, data)

    writing = [role(writers), scope(records.kind.write_scope)]
    paged = Page[view]  # type: ignore[valid-type]
    add("GET", many, f"list_{records.plural}", "List them by name.", reading, response_model=paged)(
        page
    )
    add("POST", many, f"create_{kind}", f"Add a {kind}.", writing, status_code=201)(create)
    add("GET", one, f"get_{kind}", f"Read one {kind}.", reading)(get)
    add("PATCH", one, f"update_{kind}", "Change the given fields; null clears.", writing)(update)
