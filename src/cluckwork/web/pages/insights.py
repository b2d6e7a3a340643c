"""The forecast, and a flock against its breed's standard."""

from uuid import UUID

from fastapi import Response

from cluckwork.commerce import forecast
from cluckwork.core.access import ANY_ROLE
from cluckwork.production import report
from cluckwork.production.flocks import flocks
from cluckwork.production.insights import warnings
from cluckwork.production.units import units
from cluckwork.web.charts import draw
from cluckwork.web.charts.ages import by_age
from cluckwork.web.choices import PAGE_ROWS, long_page, unarchived
from cluckwork.web.forms import RequestForm
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import page_router

router = page_router(*reading(ANY_ROLE))


@router.get("/forecast")
async def forecast_page(form: RequestForm) -> Response:
    found = await form.find(forecast.read, forecast.ForecastQuery)
    if found:
        form.prefill(date_from=found.date_from, date_to=found.date_to)
    return form.show(
        "insights/forecast.html",
        forecast=found,
        method=forecast.METHOD,
        too_little=forecast.TOO_LITTLE,
        flocks=await unarchived(form.ctx, flocks),
        units=await unarchived(form.ctx, units),
    )


@router.get("/flocks/{id}/curve")
async def flock_curve_page(form: RequestForm, id: UUID) -> Response:
    ctx, flock = form.ctx, await flocks.get(form.ctx, id)
    query = report.ProductionQuery(
        flock=id, group_by="age_week", date_from=flock.placement_date, limit=PAGE_ROWS
    )
    weeks = []
    if flock.hatch_date:
        page = await long_page(lambda at: report.read(ctx, query.model_copy(update={"cursor": at})))
        weeks = [each for each in page.items if isinstance(each, report.AgeFigures)]
    return form.show(
        "insights/curve.html",
        flock=flock,
        weeks=weeks,
        warnings=(await warnings.read(ctx, warnings.WarningsQuery(flock=id))).warnings,
        drawings=[(chart.title, draw(ctx.farm, chart)) for chart in by_age(weeks) if chart.series],
    )
