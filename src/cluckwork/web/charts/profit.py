"""The charts of the profit report."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import dropwhile

from cluckwork.core.context import Farm
from cluckwork.core.messages import Message, msg
from cluckwork.costs.profit.report import ProfitGroup
from cluckwork.web.charts.data import Chart, Series
from cluckwork.web.charts.reports import HEADINGS

_COSTS = msg("Costs")


def by_month(farm: Farm, months: Sequence[ProfitGroup]) -> Chart:
    """The months before the first sale or cost are left out."""
    months = list(dropwhile(_is_empty, months)) or months[-1:]
    return Chart(
        title=msg("Profit"),
        heading=HEADINGS["month"],
        measure="money",
        places=[each.date_from for each in months if each.date_from],
        series=[
            Series(msg("Sales"), [each.sales for each in months]),
            Series(_COSTS, [each.costs for each in months]),
            Series(msg("Profit"), [each.profit for each in months], "line"),
        ],
        unfinished=any(each.date_to and each.date_to >= farm.today() for each in months),
    )


def _is_empty(month: ProfitGroup) -> bool:
    return not any(each and Decimal(each.amount) for each in (month.sales, month.costs))


def costs_by_name(groups: Sequence[ProfitGroup], unnamed: Message) -> Chart:
    return Chart(
        title=_COSTS,
        heading=msg("Name"),
        measure="money",
        places=[each.name or unnamed for each in groups],
        series=[
            Series(_COSTS, [each.costs for each in groups]),
            Series(msg("The period before"), [each.previous_costs for each in groups]),
        ],
    )
