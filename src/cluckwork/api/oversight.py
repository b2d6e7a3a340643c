from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, rest_router
from cluckwork.core.access import ADMIN_ONLY, FARM_READ
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope
from cluckwork.oversight import history, trail, transitions
from cluckwork.oversight.subjects import SUBJECTS, Subject

router = rest_router("History", scope(FARM_READ))

_PATHS = {"sales_order": "/sales", "daily_entry": "/daily-entries", "egg_lot": "/stock/lots"}


@router.get("/audit", dependencies=[role(ADMIN_ONLY)])
async def list_audit_events(
    ctx: Ctx, query: Annotated[trail.TrailQuery, Query()]
) -> Page[trail.AuditEvent]:
    """List every change, newest first, with its values before and after."""
    return await trail.page(ctx, query)


def _add_routes(subject: Subject) -> None:
    kind, access = subject.kind, [role(subject.readers)]
    record = _PATHS.get(kind, f"/{kind}s") + "/{id}"

    @router.get(f"{record}/history", name=f"read_{kind}_history", dependencies=access)
    async def read_history(
        ctx: Ctx, id: UUID, query: Annotated[PageQuery, Query()]
    ) -> Page[history.HistoryEvent]:
        """List who changed this record, through which app and how, newest first."""
        return await history.read(ctx, kind, id, query)

    if subject.steps:

        @router.get(f"{record}/transitions", name=f"list_{kind}_transitions", dependencies=access)
        async def list_transitions(ctx: Ctx, id: UUID) -> transitions.Transitions:
            """List the moves from this record's state, and what blocks each for the caller."""
            return await transitions.allowed(ctx, kind, id)


for each in SUBJECTS.values():
    _add_routes(each)
