from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import MANAGING, READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce import stock, tracing
from cluckwork.commerce.tracing import Trace, TraceQuery
from cluckwork.core.access import FARM_READ, SALES_FLOW
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope
from cluckwork.production import movements
from cluckwork.production.movements import Movement
from cluckwork.production.stock import changes, changing, lots, purchases
from cluckwork.production.stock.changing import (
    NewLoss,
    NewStockChange,
    NewStockMovement,
    RecordedChange,
)
from cluckwork.production.stock.levels import StockQuery
from cluckwork.production.stock.lots import ChangedLot, EggLot, LotQuery
from cluckwork.production.stock.purchases import NewEggLot

router = rest_router("Stock")


@router.get("/stock", dependencies=READING)
async def read_stock(ctx: Ctx, query: Annotated[StockQuery, Query()]) -> stock.StockOnOffer:
    """Read the farm's eggs by grade: available, expired, withheld and on drafts."""
    return await stock.read(ctx, query)


@router.get("/stock/lots", dependencies=READING)
async def list_egg_lots(ctx: Ctx, query: Annotated[LotQuery, Query()]) -> Page[EggLot]:
    """List lots, oldest first, which is the order in which they are sold."""
    return await lots.page(ctx, query)


@router.post("/stock/lots", status_code=201, dependencies=MANAGING)
async def add_egg_lot(ctx: WriteCtx, data: NewEggLot) -> ChangedLot:
    """Add opening stock or bought-in eggs."""
    return await purchases.create(ctx, data)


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
    return await changing.move_eggs(ctx, id, data)


@router.post("/stock/losses", status_code=201, dependencies=RECORDING)
async def record_stock_loss(ctx: WriteCtx, data: NewLoss) -> RecordedChange:
    """Record breakage or own use of a grade, as anyone who records a day may."""
    return await changing.record(ctx, data)


@router.post("/stock/changes", status_code=201, dependencies=MANAGING)
async def record_stock_change(ctx: WriteCtx, data: NewStockChange) -> RecordedChange:
    """Record a grade's loss, disposal or recount, or dispose of what is withheld or expired."""
    return await changing.record(ctx, data)


@router.get("/stock/changes", dependencies=READING)
async def list_stock_changes(
    ctx: Ctx, query: Annotated[changes.ChangeQuery, Query()]
) -> Page[changes.StockChange]:
    """List breakage, own use, disposals and recounts, newest day first."""
    return await changes.page(ctx, query)


@router.get("/stock/changes/{id}", dependencies=READING)
async def get_stock_change(ctx: Ctx, id: UUID) -> changes.StockChange:
    """Read one stock change."""
    return await changes.get(ctx, id)


@router.get("/trace", dependencies=[role(SALES_FLOW), scope(FARM_READ)])
async def trace_eggs(ctx: Ctx, query: Annotated[TraceQuery, Query()]) -> Trace:
    """List the orders that ever took a flock's or a lot's eggs, or the lots that an order took."""
    return await tracing.trace(ctx, query)
