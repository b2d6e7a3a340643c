"""The page of connected apps."""

from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import Form, Query, Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_MANAGE, OWNER_ONLY, SCOPES
from cluckwork.core.messages import msg
from cluckwork.core.paging import PageQuery
from cluckwork.http.access import role, scope
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import connections, farms
from cluckwork.web.confirmations import confirmations
from cluckwork.web.pages.records import reading
from cluckwork.web.rendering import done, render
from cluckwork.web.routing import Ctx, page_router

PATH = "/settings/apps"

router = page_router()
confirmations(disconnected=msg("Disconnected. The app can no longer reach the farm."))


class AppsQuery(PageQuery):
    done: str | None = None  # Read by the page's frame, which confirms the last form.


@router.get(PATH, dependencies=reading(ANY_ROLE))
async def apps_page(request: Request, ctx: Ctx, query: Annotated[AppsQuery, Query()]) -> Response:
    return render(
        request,
        "apps.html",
        page=await connections.list_connected(ctx, query),
        switched_on=(await farms.get(ctx)).connected_apps_enabled,
        is_owner=ctx.caller.may(OWNER_ONLY),
        scopes=SCOPES,
        zone=ZoneInfo(ctx.farm.timezone),
        mcp_url=f"{runtime_of(request).public_url}/mcp",
    )


@router.post(PATH + "/{app_id}/disconnect", dependencies=reading(ANY_ROLE))
async def disconnect_app(ctx: Ctx, app_id: UUID) -> Response:
    await connections.disconnect(ctx, app_id)
    return done(PATH, "disconnected")


@router.post(f"{PATH}/switch", dependencies=[role(OWNER_ONLY), scope(FARM_MANAGE)])
async def switch_apps(ctx: Ctx, on: Annotated[bool, Form()]) -> Response:
    await connections.switch(ctx, on)
    return done(PATH)
