from cluckwork.commerce import forecast
from cluckwork.core.access import ANY_ROLE
from cluckwork.core.context import Context
from cluckwork.mcp.registry import Tools
from cluckwork.production.insights import warnings

tools = Tools("Warnings and forecast", ANY_ROLE, toolsets=["production"])


@tools.read(mirrors=["read_flock_warnings"])
async def read_flock_warnings(ctx: Context, args: warnings.WarningsQuery) -> warnings.Warnings:
    """Is anything wrong with the birds? Returns falls in lay, feed or water and rises in deaths.
    Filter: flock."""
    return await warnings.read(ctx, args)


@tools.read(mirrors=["read_forecast"], toolsets=["production", "sales"])
async def read_forecast(ctx: Context, args: forecast.ForecastQuery) -> forecast.Forecast:
    """Can I promise it? Returns eggs expected from date_from to date_to (default 28 days) with a
    range, and by grade what is free to promise on date_to, also in unit. Filters: flock, grade."""
    return await forecast.read(ctx, args)
