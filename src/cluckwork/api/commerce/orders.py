from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce.orders import records
from cluckwork.commerce.receivables import summary
from cluckwork.commerce.sales import correcting, drafts, selling
from cluckwork.commerce.sales.confirming import Sale
from cluckwork.core.access import ADMIN_ONLY, FARM_READ, SALES_ACCESS, SALES_FLOW, SALES_WRITE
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
async def update_sales_order(ctx: WriteCtx, id: UUID, data: drafts.DraftPatch) -> records.Order:
    """Change the given fields of a draft; null clears."""
    return await drafts.update(ctx, id, data)


@router.post("/sales/{id}/correct", dependencies=[role(ADMIN_ONLY), scope(SALES_WRITE)])
async def correct_sales_order(ctx: WriteCtx, id: UUID, data: correcting.Correction) -> Sale:
    """Change a confirmed order's prices, discount, customer or due date."""
    return await correcting.correct(ctx, id, data)


@router.get("/reports/sales", dependencies=[role(SALES_ACCESS), scope(FARM_READ)])
async def read_sales_summary(
    ctx: Ctx, query: Annotated[summary.SummaryQuery, Query()]
) -> summary.SalesSummary:
    """Read sales without tax against the period before, in total and by group."""
    return await summary.read(ctx, query)
