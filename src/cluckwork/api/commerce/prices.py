from typing import Annotated

from fastapi import Query

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce import price_list
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ, SALES_FLOW
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope

router = rest_router("Prices")


@router.get("/prices", dependencies=[role(SALES_FLOW), scope(FARM_READ)])
async def list_prices(
    ctx: Ctx, query: Annotated[price_list.PriceQuery, Query()]
) -> Page[price_list.DatedPrice]:
    """List prices and customers' own prices, the latest first day first."""
    return await price_list.page(ctx, query)


@router.post("/prices", status_code=201, dependencies=[role(ADMIN_ONLY), scope(FARM_MANAGE)])
async def save_price(ctx: WriteCtx, data: price_list.NewPrice) -> price_list.SavedPrices:
    """Set, end or remove the price of a product from a day, for everyone or for one customer."""
    return await price_list.save(ctx, price_list.NewPrices(items=[data]))
