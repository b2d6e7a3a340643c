from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, FARM_READ, OWNER_ONLY
from cluckwork.http.access import role, scope
from cluckwork.identity import farms
from cluckwork.oversight.closed_periods import ClosedPeriod, Closing, close
from cluckwork.oversight.farm import Overview, overview

router = rest_router("Farm")


@router.get("/farm", dependencies=[role(ANY_ROLE), scope(FARM_READ)])
async def get_farm(ctx: Ctx) -> Overview:
    """Read the farm's settings, grades and units, and the caller's role and scopes."""
    return await overview(ctx)


@router.patch("/farm", dependencies=[role(OWNER_ONLY), scope(FARM_MANAGE)])
async def update_farm(ctx: WriteCtx, data: farms.FarmPatch) -> farms.FarmSettings:
    """Change the farm's settings. The currency is locked once any money is stored."""
    return await farms.update(ctx, data)


@router.post("/farm/close", dependencies=[role(ADMIN_ONLY), scope(FARM_MANAGE)])
async def close_books(ctx: WriteCtx, data: Closing) -> ClosedPeriod:
    """Close the books through a date. An owner reopens them with an earlier one and a reason."""
    return await close(ctx, data)
