"""The routes that every kind of record has: its history, its allowed moves, and each move."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.inputs import Input
from cluckwork.core.kinds import DELETED, Move, RecordKind
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope
from cluckwork.oversight import history, transitions
from cluckwork.oversight.kinds import KINDS

histories = rest_router("History")
moves = rest_router("Changes of state")


def _add_reads(kind: RecordKind) -> None:
    name, record = kind.name, kind.api_path + "/{id}"
    access = [role(kind.readers), scope(kind.read_scope)]

    @histories.get(f"{record}/history", name=f"read_{name}_history", dependencies=access)
    async def read_history(
        ctx: Ctx, id: UUID, query: Annotated[PageQuery, Query()]
    ) -> Page[history.HistoryEvent]:
        """List who changed this record, through which app and how, newest first."""
        return await history.read(ctx, name, id, query)

    if kind.moves:

        @histories.get(
            f"{record}/transitions", name=f"list_{name}_transitions", dependencies=access
        )
        async def list_transitions(ctx: Ctx, id: UUID) -> transitions.Transitions:
            """List the moves from this record's state, and what blocks each for the caller."""
            return await transitions.allowed(ctx, name, id)


def _add_move(kind: RecordKind, move: Move) -> None:
    body: Any = move.input or Input

    async def plain(ctx: WriteCtx, id: UUID) -> Any:
        return await move.make(ctx, id, {})

    async def with_body(ctx: WriteCtx, id: UUID, data: body) -> Any:
        return await move.make(ctx, id, data)

    async def perhaps_with_body(ctx: WriteCtx, id: UUID, data: body | None = None) -> Any:
        return await move.make(ctx, id, data or {})

    needs_body = any(field.is_required() for field in body.model_fields.values())
    method, end = ("DELETE", "") if move.to == DELETED else ("POST", f"/{move.verb}")
    moves.add_api_route(
        f"{kind.api_path}/{{id}}{end}",
        with_body if needs_body else perhaps_with_body if move.input else plain,
        methods=[method],
        name=f"{move.verb}_{kind.name}",
        description=f"Make this {kind.noun} {move.to}. {move.about}",
        dependencies=[role(move.policy), scope(kind.write_scope)],
        response_model=kind.moved or kind.view,
    )


for _kind in KINDS.values():
    _add_reads(_kind)
    for _move in _kind.targets.values():
        _add_move(_kind, _move)
