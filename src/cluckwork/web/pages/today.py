"""The first page: what needs doing, and how the farm stands."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from fastapi import Request, Response

from cluckwork.commerce import stock
from cluckwork.commerce.payments import takings
from cluckwork.commerce.receivables import aging, summary
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, SALES_ACCESS
from cluckwork.core.context import Context
from cluckwork.costs.profit import report as profit
from cluckwork.oversight import first_steps
from cluckwork.oversight import today as briefing
from cluckwork.production import report
from cluckwork.production.stock import levels
from cluckwork.web import charts
from cluckwork.web.formats import exact
from cluckwork.web.pages.records import reading
from cluckwork.web.rendering import render
from cluckwork.web.routing import Ctx, page_router

LAYING_DAYS = 30
SALES_WEEKS = 12
LIST_ROWS = 6

router = page_router()


@router.get("/", dependencies=reading(ANY_ROLE))
async def today_page(request: Request, ctx: Ctx) -> Response:
    today = ctx.farm.today()
    steps = await first_steps.read(ctx) if ctx.caller.may(ADMIN_ONLY) else None
    if steps and not (steps.order or steps.entry):
        return render(request, "today/first_steps.html", steps=steps)
    return render(
        request,
        "today/today.html",
        today=today,
        steps=steps,
        notices=await briefing.notices(ctx),
        profit=(await profit.read(ctx, profit.ProfitQuery(limit=1))).totals if steps else None,
        stock=await stock.read(ctx, levels.StockQuery()),
        **await laying(ctx),
        **await _money(ctx) if ctx.caller.may(SALES_ACCESS) else {},
    )


async def laying(ctx: Context, flock: UUID | None = None) -> dict[str, Any]:
    start = ctx.farm.today() - timedelta(LAYING_DAYS - 1)
    query = report.ProductionQuery(date_from=start, group_by="day", flock=flock)
    production = await report.read(ctx, query)
    return {"production": production, "laying_chart": charts.laying(ctx.farm, production)}


async def _money(ctx: Context) -> dict[str, Any]:
    today = ctx.farm.today()
    monday = today - timedelta(today.weekday(), weeks=SALES_WEEKS - 1)
    sales = await summary.read(ctx, summary.SummaryQuery(date_from=monday, group_by="week"))
    taken = await takings.page(ctx, takings.PaymentQuery(date_from=today, date_to=today, limit=1))
    owed = await aging.read(ctx, aging.AgingQuery(limit=LIST_ROWS))
    return {
        "owed": owed,
        "debtors": [each for each in owed.items if exact(each.outstanding) > 0],
        "taken": taken.totals,
        "sales": sales.totals,
        "sales_chart": charts.weekly_sales(ctx.farm, sales),
    }
