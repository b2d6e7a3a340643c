from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.named import add_named_routes
from cluckwork.api.production.access import READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.paging import Page
from cluckwork.costs import store_report
from cluckwork.production.supplies import records, using
from cluckwork.production.supplies.catalogue import NewSupply, SupplyPatch, supplies
from cluckwork.production.supplies.records import SupplyUse

router = rest_router("Supplies")

add_named_routes(router, supplies, NewSupply, SupplyPatch, writers=ADMIN_ONLY)


@router.get("/reports/supplies", dependencies=READING)
async def read_supplies(
    ctx: Ctx, query: Annotated[store_report.StoreQuery, Query()]
) -> store_report.Store:
    """List what is on hand and the days that it will last. Its value needs `costs:read`."""
    return await store_report.read(ctx, query)


@router.post("/supply-uses", status_code=201, dependencies=RECORDING)
async def record_supply_use(ctx: WriteCtx, data: using.NewUse) -> SupplyUse:
    """Take a quantity out of the store. It is kept even if the store is empty."""
    return await using.record(ctx, data)


@router.get("/supply-uses", dependencies=READING)
async def list_supply_uses(
    ctx: Ctx, query: Annotated[records.UseQuery, Query()]
) -> Page[SupplyUse]:
    """List uses, newest first, with the feed of submitted daily entries."""
    return await records.page(ctx, query)


@router.get("/supply-uses/{id}", dependencies=READING)
async def get_supply_use(ctx: Ctx, id: UUID) -> SupplyUse:
    """Read one use of a supply."""
    return await records.get(ctx, id)
