"""The charts of the sales, aging and production reports."""

from collections.abc import Sequence

from cluckwork.commerce.receivables.aging import Buckets, CustomerAging
from cluckwork.commerce.receivables.summary import SalesGroup
from cluckwork.core.context import Farm
from cluckwork.core.messages import msg
from cluckwork.core.periods import DAY, Period, Step
from cluckwork.production.report import Figures, FlockFigures, GradeFigures
from cluckwork.web.charts.data import Chart, Series

HEADINGS = {"day": msg("Day"), "week": msg("Week from"), "month": msg("Month from")}
_SALES, _RATE, _BEFORE = msg("Sales"), msg("Laying rate"), msg("The period before")


def laying_by_date(periods: Sequence[Figures], step: Step) -> Chart:
    return Chart(
        title=_RATE,
        heading=HEADINGS[step],
        measure="rate",
        places=[each.date_from for each in periods],
        series=[Series(_RATE, [each.hen_day_rate for each in periods], "line")],
    )


def laying_by_flock(flocks: Sequence[FlockFigures]) -> Chart:
    return Chart(
        title=_RATE,
        heading=msg("Flock"),
        measure="rate",
        places=[each.flock for each in flocks],
        series=[
            Series(_RATE, [each.hen_day_rate for each in flocks]),
            Series(_BEFORE, [each.previous_hen_day_rate for each in flocks]),
        ],
    )


def eggs_by_grade(grades: Sequence[GradeFigures]) -> Chart:
    return Chart(
        title=msg("Eggs by grade"),
        heading=msg("Grade"),
        measure="number",
        places=[each.grade for each in grades],
        series=[Series(msg("Eggs"), [each.eggs for each in grades])],
    )


def sales_by_date(farm: Farm, groups: Sequence[SalesGroup], shown: Period, step: Step) -> Chart:
    """A summary leaves out the periods in which nothing was sold. A chart must show them."""
    sold = {group.date_from: group.sales for group in groups}
    starts = [shown.date_from]
    while (start := shown.part_at(starts[-1], step).date_to + DAY) <= shown.date_to:
        starts.append(start)
    return Chart(
        title=_SALES,
        heading=HEADINGS[step],
        measure="money",
        places=starts,
        series=[Series(_SALES, [sold.get(start) or farm.currency.money(0) for start in starts])],
        unfinished=shown.date_to >= farm.today(),
    )


def sales_by_name(groups: Sequence[SalesGroup]) -> Chart:
    return Chart(
        title=_SALES,
        heading=msg("Name"),
        measure="money",
        places=[each.name or msg("Other") for each in groups],
        series=[
            Series(_SALES, [each.sales for each in groups]),
            Series(_BEFORE, [each.previous_sales for each in groups]),
        ],
    )


def debt_by_age(totals: Buckets) -> Chart:
    ages = [
        (msg("Not due"), totals.not_due),
        (msg("1 to 30 days late"), totals.days_1_30),
        (msg("31 to 60 days late"), totals.days_31_60),
        (msg("61 to 90 days late"), totals.days_61_90),
        (msg("Over 90 days late"), totals.days_over_90),
    ]
    return Chart(
        title=msg("By age"),
        heading=msg("Age"),
        measure="money",
        places=[age for age, _ in ages],
        series=[Series(msg("Owed"), [amount for _, amount in ages])],
    )


def debt_by_customer(debtors: Sequence[CustomerAging]) -> Chart:
    return Chart(
        title=msg("By customer"),
        heading=msg("Customer"),
        measure="money",
        places=[each.customer for each in debtors],
        series=[Series(msg("Owed"), [each.outstanding for each in debtors])],
    )
