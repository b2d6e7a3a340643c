"""A flock's weeks of age as charts: its laying over the standard, its deaths and its feed."""

from collections.abc import Sequence
from typing import Literal

from cluckwork.core.messages import Message, msg
from cluckwork.production.report import AgeFigures
from cluckwork.web.charts.data import Chart, Series


def by_age(weeks: Sequence[AgeFigures]) -> list[Chart]:
    def chart(title: Message, measure: Literal["rate", "number"], *series: Series) -> Chart:
        return Chart(
            title=title,
            heading=msg("Week of age"),
            measure=measure,
            places=[week.age_week for week in weeks],
            series=[each for each in series if any(value is not None for value in each.values)],
        )

    return [
        chart(
            msg("Laying rate"),
            "rate",
            Series(msg("This flock"), [week.hen_day_rate for week in weeks], "line"),
            Series(msg("Standard"), [week.standard_rate for week in weeks], "dashes"),
            Series(
                msg("Last flock in the house"), [week.last_flock_rate for week in weeks], "line"
            ),
        ),
        chart(
            msg("Deaths"),
            "number",
            Series(msg("Deaths"), [w.deaths if w.entries else None for w in weeks]),
        ),
        chart(
            msg("Feed, in grams a bird a day"),
            "number",
            Series(msg("Feed"), [w.feed_grams_per_bird for w in weeks], "line"),
        ),
    ]
