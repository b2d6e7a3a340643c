from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.named import add_named_routes
from cluckwork.api.production.access import MANAGING, READING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.paging import Page, PageQuery
from cluckwork.production import birds, movements
from cluckwork.production.flocks import Flock, FlockPatch, FlockQuery, NewFlock, flocks
from cluckwork.production.movements import Movement

router = rest_router("Flocks")

add_named_routes(
    router,
    flocks,
    NewFlock,
    FlockPatch,
    writers=ADMIN_ONLY,
    query=FlockQuery,
)


@router.get("/flocks/{id}/movements", dependencies=READING)
async def list_bird_movements(
    ctx: Ctx, id: UUID, page: Annotated[PageQuery, Query()]
) -> Page[Movement]:
    """List a flock's culls, sales and adjustments, newest first. Deaths are on its entries."""
    return await movements.of_flock(ctx, id, page)


@router.post("/flocks/{id}/movements", status_code=201, dependencies=MANAGING)
async def record_bird_movement(ctx: WriteCtx, id: UUID, data: birds.NewBirdMovement) -> Flock:
    """Record a cull or a sale, or adjust the count of birds. Returns the flock."""
    return await birds.move_birds(ctx, id, data)
