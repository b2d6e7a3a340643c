"""The panel of the profit report."""

from cluckwork.core.context import Farm
from cluckwork.core.messages import msg
from cluckwork.costs.profit.report import Profit
from cluckwork.mcp.views.reports import MAX_NAMES, between
from cluckwork.web.charts import Figure, Panel
from cluckwork.web.charts import profit as charts
from cluckwork.web.formats import exact


def profit(farm: Farm, report: Profit) -> Panel:
    totals, groups, partial = report.totals, report.items, not report.complete
    if report.group_by == "month":
        drawn = [charts.by_month(farm, groups)] if len(groups) > 1 else []
    else:
        unnamed = msg("No flock") if report.group_by == "flock" else msg("Write-offs")
        drawn = [charts.costs_by_name(groups[:MAX_NAMES], unnamed)] if groups else []
        partial = partial or len(groups) > MAX_NAMES
    return Panel(
        title=msg("Profit"),
        subtitle=between(totals.date_from, totals.date_to),
        figures=[
            Figure(msg("Profit"), totals.profit, bad=exact(totals.profit) < 0),
            Figure(msg("The period before"), report.previous_totals.profit),
            Figure(msg("Sales"), totals.sales),
            Figure(msg("Costs"), totals.costs),
            Figure(msg("Feed per dozen"), totals.feed_cost_per_dozen),
        ],
        points=[
            msg(
                "{quantity} {unit} of {supply} is not costed, since no purchase covers it.",
                quantity=each.quantity,
                unit=each.unit,
                supply=each.supply,
            )
            for each in report.not_costed
        ],
        charts=drawn,
        partial=partial and bool(drawn),
    )
