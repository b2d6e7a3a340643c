from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.commerce.orders import READING, SELLING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce.deliveries import crates, delivering, records, rounds, standing
from cluckwork.commerce.deliveries.records import ScheduledOrder
from cluckwork.core.paging import Page, PageQuery

router = rest_router("Deliveries")


@router.get("/standing-orders", dependencies=READING)
async def list_standing_orders(
    ctx: Ctx, query: Annotated[records.StandingQuery, Query()]
) -> Page[ScheduledOrder]:
    """List standing orders by customer, with their coming drafts."""
    return await records.page(ctx, query)


@router.post("/standing-orders", status_code=201, dependencies=SELLING)
async def create_standing_order(ctx: WriteCtx, data: standing.NewStandingOrder) -> ScheduledOrder:
    """Add a standing order, which needs `lines` and `weekdays`, and draft its next seven days."""
    return await standing.create(ctx, data)


@router.get("/standing-orders/{id}", dependencies=READING)
async def get_standing_order(ctx: Ctx, id: UUID) -> ScheduledOrder:
    """Read one standing order."""
    return await records.get(ctx, id)


@router.patch("/standing-orders/{id}", dependencies=SELLING)
async def update_standing_order(
    ctx: WriteCtx, id: UUID, data: standing.StandingPatch
) -> ScheduledOrder:
    """Change the given fields, or skip dates. The drafts that nobody has edited follow."""
    return await standing.update(ctx, id, data)


@router.get("/deliveries", dependencies=READING)
async def read_deliveries(ctx: Ctx, query: Annotated[rounds.RoundQuery, Query()]) -> rounds.Round:
    """List a day's drafts by route and stop, with the totals to load and any shortage."""
    return await rounds.read(ctx, query)


@router.post("/deliveries", status_code=201, dependencies=SELLING)
async def record_delivery(ctx: WriteCtx, data: delivering.NewDelivery) -> delivering.Delivery:
    """Confirm a draft with what was handed over, the money collected and the crates."""
    return await delivering.record(ctx, data)


@router.get("/crates", dependencies=READING)
async def list_crates(ctx: Ctx, query: Annotated[PageQuery, Query()]) -> Page[crates.CratesHeld]:
    """List the customers who hold returnable crates."""
    return await crates.page(ctx, query)
