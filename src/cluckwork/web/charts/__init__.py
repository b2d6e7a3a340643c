"""Charts: `data` says what one shows, `drawing` places its marks, and charts.html writes them.

A page gives `draw(farm, Chart(...))` to the `chart` macro.
"""

from cluckwork.commerce.receivables.summary import SalesSummary
from cluckwork.core.context import Farm
from cluckwork.core.periods import Period
from cluckwork.production.report import Figures, Production
from cluckwork.web.charts import reports
from cluckwork.web.charts.data import Chart, Figure, Panel, Series
from cluckwork.web.charts.drawing import Drawing, draw

__all__ = ["Chart", "Drawing", "Figure", "Panel", "Series", "draw", "laying", "weekly_sales"]


def laying(farm: Farm, production: Production) -> Drawing:
    days = [each for each in production.items if isinstance(each, Figures)]
    return draw(farm, reports.laying_by_date(days, "day"))


def weekly_sales(farm: Farm, summary: SalesSummary) -> Drawing:
    weeks = Period(summary.totals.date_from, summary.totals.date_to)
    return draw(farm, reports.sales_by_date(farm, summary.items, weeks, "week"))
