from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce.orders import moves, records, selling
from cluckwork.commerce.orders.closing import Sale
from cluckwork.core.access import ADMIN_ONLY, FARM_READ, SALES_FLOW, SALES_WRITE
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope

router = rest_router("Orders")
READING = [role(SALES_FLOW), scope(FARM_READ)]
SELLING = [role(SALES_FLOW), scope(SALES_WRITE)]


@router.get("/sales", dependencies=READING)
async def list_sales_orders(
    ctx: Ctx, query: Annotated[records.OrderQuery, Query()]
) -> Page[records.Order]:
    """List orders with their lines, newest first. `unpaid` needs the money tier."""
    return await records.page(ctx, query)


@router.post("/sales", status_code=201, dependencies=SELLING)
async def create_sales_order(ctx: WriteCtx, data: selling.NewSale) -> Sale:
    """Take an order as a draft, or with `confirm` as a sale, perhaps with its payment."""
    return await selling.record_sale(ctx, data)


@router.get("/sales/{id}", dependencies=READING)
async def get_sales_order(ctx: Ctx, id: UUID) -> records.Order:
    """Read one order."""
    return await records.get(ctx, id)


@router.patch("/sales/{id}", dependencies=SELLING)
async def update_sales_order(ctx: WriteCtx, id: UUID, data: selling.DraftPatch) -> records.Order:
    """Change the given fields of a draft; null clears."""
    return await selling.update_draft(ctx, id, data)


@router.delete("/sales/{id}", dependencies=SELLING)
async def delete_sales_order(ctx: WriteCtx, id: UUID) -> Sale:
    """Delete a draft."""
    return await moves.delete(ctx, id)


@router.post("/sales/{id}/confirm", dependencies=SELLING)
async def confirm_sales_order(
    ctx: WriteCtx, id: UUID, data: moves.Confirmation | None = None
) -> Sale:
    """Confirm a draft, which draws its eggs and charges the customer."""
    return await moves.confirm(ctx, id, data or moves.Confirmation())


@router.post("/sales/{id}/cancel", dependencies=SELLING)
async def cancel_sales_order(ctx: WriteCtx, id: UUID) -> Sale:
    """Cancel a draft."""
    return await moves.cancel(ctx, id)


@router.post("/sales/{id}/void", dependencies=[role(ADMIN_ONLY), scope(SALES_WRITE)])
async def void_sales_order(ctx: WriteCtx, id: UUID, data: moves.Voiding) -> Sale:
    """Void a confirmed order, which returns its eggs and takes back the charge."""
    return await moves.void(ctx, id, data)
