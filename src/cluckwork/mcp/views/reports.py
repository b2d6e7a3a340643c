"""The panels of the aging, sales and production reports."""

from datetime import date
from typing import Any

from cluckwork.commerce.receivables.aging import Aging
from cluckwork.commerce.receivables.summary import SalesSummary
from cluckwork.core.context import Farm
from cluckwork.core.messages import Message, msg
from cluckwork.core.paging import Page
from cluckwork.core.periods import Period
from cluckwork.production.report import Production
from cluckwork.web.charts import Figure, Panel, reports
from cluckwork.web.charts.ages import by_age
from cluckwork.web.formats import exact

MAX_NAMES = 10
MAX_DATES = 100


def between(date_from: date, date_to: date) -> Message:
    return msg("{date_from} to {date_to}", date_from=date_from, date_to=date_to)


def aging(farm: Farm, report: Aging) -> Panel:
    totals = report.totals
    debtors = [each for each in report.items if exact(each.outstanding) > 0]
    figures = [
        Figure(msg("Owed to you"), totals.outstanding),
        Figure(msg("Overdue"), totals.overdue, bad=exact(totals.overdue) > 0),
    ]
    if exact(totals.credit):
        figures.append(Figure(msg("Customers' credit"), totals.credit))
    return Panel(
        title=msg("Who owes"),
        subtitle=msg("At the end of {day}", day=report.as_of),
        figures=figures,
        charts=[reports.debt_by_age(totals), reports.debt_by_customer(debtors[:MAX_NAMES])]
        if debtors
        else [],
        partial=len(debtors) > MAX_NAMES or not report.complete,
    )


def sales(farm: Farm, summary: SalesSummary) -> Panel:
    totals, step, groups = summary.totals, summary.group_by, summary.items
    days = [group.date_from for group in groups if group.date_from]
    charts, partial = [], _some_names(summary)
    if step not in ("day", "week", "month"):
        charts = [reports.sales_by_name(groups[:MAX_NAMES])]
    elif days:
        # A page says nothing of the days before or after its own, so those are not drawn as zero.
        shown = Period(days[0], totals.date_to if summary.complete else days[-1])
        chart = reports.sales_by_date(farm, groups, shown, step)
        charts, partial = (
            [chart] if 1 < len(chart.places) <= MAX_DATES else [],
            not summary.complete,
        )
    return Panel(
        title=msg("Sales"),
        subtitle=between(totals.date_from, totals.date_to),
        figures=[
            Figure(msg("Sales"), totals.sales),
            Figure(msg("The period before"), summary.previous_totals.sales),
            Figure(msg("After credit notes"), totals.net),
            Figure(msg("Orders"), totals.orders),
        ],
        charts=charts,
        partial=partial and bool(charts),
    )


def production(farm: Farm, report: Production) -> Panel:
    totals, step = report.totals, report.group_by
    groups: list[Any] = report.items
    partial = not report.complete
    if step == "flock":
        chart, partial = reports.laying_by_flock(groups[:MAX_NAMES]), _some_names(report)
    elif step == "grade":
        chart, partial = reports.eggs_by_grade(groups[:MAX_NAMES]), _some_names(report)
    elif step == "age_week":
        chart = by_age(groups)[0]
    else:
        chart = reports.laying_by_date(groups, step)
    return Panel(
        title=msg("Production"),
        subtitle=between(totals.date_from, totals.date_to),
        figures=[
            Figure(msg("Eggs"), totals.eggs),
            Figure(msg("Laying rate"), totals.hen_day_rate),
            Figure(msg("Deaths"), totals.deaths),
            Figure(msg("Missing entries"), totals.missing_entries, bad=totals.missing_entries > 0),
        ],
        charts=[chart],
        partial=partial,
    )


def _some_names(page: Page[Any]) -> bool:
    return len(page.items) > MAX_NAMES or not page.complete
