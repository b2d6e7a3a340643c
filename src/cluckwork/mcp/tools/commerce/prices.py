from cluckwork.commerce import price_list
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, SALES_FLOW
from cluckwork.core.context import Context
from cluckwork.core.paging import Page
from cluckwork.mcp.registry import Tools

tools = Tools("Prices", ADMIN_ONLY, FARM_MANAGE, toolsets=["sales", "setup"])


@tools.read(policy=SALES_FLOW, mirrors=["list_prices"])
async def list_prices(ctx: Context, args: price_list.PriceQuery) -> Page[price_list.DatedPrice]:
    """Returns list and customers' prices with their dates, latest first. Filters: product,
    customer, date."""
    return await price_list.page(ctx, args)


@tools.write(mirrors=["save_price"], destructive=True, holds=["unusual"])
async def save_prices(ctx: Context, args: price_list.NewPrices) -> price_list.SavedPrices:
    """Set a product's price from a day, for everyone or one customer. Orders already taken keep
    theirs. Returns the prices."""
    return await price_list.save(ctx, args)
