"""The charts of the sales, aging and production reports."""

from collections.abc import Sequence

from cluckwork.commerce.receivables.summary import SalesSummary
from cluckwork.core.context import Farm
from cluckwork.core.periods import DAY, Period, Step
from cluckwork.production.report import Figures
from cluckwork.web.charts.data import Chart, Series

HEADINGS = {"day": "Day", "week": "Week from", "month": "Month from"}


def laying_by_date(periods: Sequence[Figures], step: Step) -> Chart:
    return Chart(
        title="Laying rate",
        heading=HEADINGS[step],
        measure="rate",
        places=[each.date_from for each in periods],
        series=[Series("Laying rate", [each.hen_day_rate for each in periods], "line")],
    )


def sales_by_date(farm: Farm, summary: SalesSummary, step: Step) -> Chart:
    """The summary leaves out the periods in which nothing was sold. A chart must show them."""
    whole = Period(summary.totals.date_from, summary.totals.date_to)
    sold = {group.date_from: group.sales for group in summary.items}
    starts = [whole.date_from]
    while (start := whole.part_at(starts[-1], step).date_to + DAY) <= whole.date_to:
        starts.append(start)
    return Chart(
        title="Sales",
        heading=HEADINGS[step],
        measure="money",
        places=starts,
        series=[Series("Sales", [sold.get(start) or farm.currency.money(0) for start in starts])],
        unfinished=whole.date_to >= farm.today(),
    )
