from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import MANAGING, READING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import FARM_READ, SALES_FLOW
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope
from cluckwork.production import movements
from cluckwork.production.movements import Movement, NewStockMovement
from cluckwork.production.stock import levels, lots, tracing
from cluckwork.production.stock.levels import GradeStock, StockQuery
from cluckwork.production.stock.lots import ChangedLot, EggLot, LotQuery, NewEggLot
from cluckwork.production.stock.tracing import Trace, TraceQuery

router = rest_router("Stock")


@router.get("/stock", dependencies=READING)
async def read_stock(ctx: Ctx, query: Annotated[StockQuery, Query()]) -> Page[GradeStock]:
    """Read the farm's eggs by grade: available, withheld and on drafts."""
    return await levels.read(ctx, query)


@router.get("/stock/lots", dependencies=READING)
async def list_egg_lots(ctx: Ctx, query: Annotated[LotQuery, Query()]) -> Page[EggLot]:
    """List lots, oldest first, which is the order in which they are sold."""
    return await lots.page(ctx, query)


@router.post("/stock/lots", status_code=201, dependencies=MANAGING)
async def add_egg_lot(ctx: WriteCtx, data: NewEggLot) -> ChangedLot:
    """Add opening stock or bought-in eggs."""
    return await lots.create(ctx, data)


@router.get("/stock/lots/{id}", dependencies=READING)
async def get_egg_lot(ctx: Ctx, id: UUID) -> EggLot:
    """Read one lot."""
    return await lots.get(ctx, id)


@router.get("/stock/lots/{id}/movements", dependencies=READING)
async def list_stock_movements(
    ctx: Ctx, id: UUID, page: Annotated[PageQuery, Query()]
) -> Page[Movement]:
    """List every change to a lot, newest first."""
    return await movements.of_lot(ctx, id, page)


@router.post("/stock/lots/{id}/movements", status_code=201, dependencies=MANAGING)
async def record_stock_movement(ctx: WriteCtx, id: UUID, data: NewStockMovement) -> ChangedLot:
    """Record breakage, own use, disposal or a recount. Returns the lot."""
    return await movements.move_eggs(ctx, id, data)


@router.get("/trace", dependencies=[role(SALES_FLOW), scope(FARM_READ)])
async def trace_eggs(ctx: Ctx, query: Annotated[TraceQuery, Query()]) -> Trace:
    """List the orders that took a flock's eggs, or the lots that an order took."""
    return await tracing.trace(ctx, query)
