from typing import Annotated

from fastapi import Query

from cluckwork.api.routing import Ctx, rest_router
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_READ
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope
from cluckwork.oversight import today, trail

router = rest_router("History", scope(FARM_READ))


@router.get("/audit", dependencies=[role(ADMIN_ONLY)])
async def list_audit_events(
    ctx: Ctx, query: Annotated[trail.TrailQuery, Query()]
) -> Page[trail.AuditEvent]:
    """List every change, newest first, with its values before and after."""
    return await trail.page(ctx, query)


@router.get("/today", dependencies=[role(ANY_ROLE)])
async def read_today(ctx: Ctx) -> today.Briefing:
    """List what needs attention today, for the caller's role and scopes."""
    return await today.read(ctx)
