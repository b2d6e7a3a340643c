from typing import Annotated

from fastapi import Query

from cluckwork.api.production.access import READING
from cluckwork.api.routing import Ctx, rest_router
from cluckwork.commerce import forecast
from cluckwork.production.insights import warnings

router = rest_router("Flocks", *READING)


@router.get("/reports/warnings")
async def read_flock_warnings(
    ctx: Ctx, query: Annotated[warnings.WarningsQuery, Query()]
) -> warnings.Warnings:
    """List falls in lay, feed or water and rises in deaths, against each flock's recent days."""
    return await warnings.read(ctx, query)


@router.get("/reports/forecast")
async def read_forecast(
    ctx: Ctx, query: Annotated[forecast.ForecastQuery, Query()]
) -> forecast.Forecast:
    """Forecast the eggs of days ahead, and say how many of each grade are free to promise."""
    return await forecast.read(ctx, query)
