"""The date range of a report, and the range that it is compared with."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Dates
from cluckwork.core.messages import FieldName, msg

DAY = timedelta(days=1)
Step = Literal["day", "week", "month"]


@dataclass(frozen=True, slots=True)
class Period:
    date_from: date
    date_to: date

    @classmethod
    def asked(cls, dates: Dates, today: date, default_days: int | None = None) -> "Period":
        """Ends today unless told. Starts `default_days` before its end, or with that month."""
        end = dates.date_to or today
        usual_start = end - DAY * (default_days - 1) if default_days else end.replace(day=1)
        start = dates.date_from or usual_start
        if start > end:
            raise Invalid(
                "invalid_input",
                msg(
                    "{start} is after today, {today}. Give {end} too.",
                    start=FieldName("date_from"),
                    today=today,
                    end=FieldName("date_to"),
                ),
            )
        return cls(start, end)

    def previous(self) -> "Period":
        """As many whole months before, if this is whole months; otherwise as many days."""
        start, after = self.date_from, self.date_to + DAY
        if start.day == after.day == 1:
            year, month = divmod(2 * _month_number(start) - _month_number(after), 12)
            return Period(date(year, month + 1, 1), start - DAY)
        return Period(start - (after - start), start - DAY)

    def part_at(self, day: date, step: Step) -> "Period":
        """The day, week (from Monday) or month that holds `day`, cut to this period."""
        start = end = day
        if step == "week":
            start = day - DAY * day.weekday()
            end = start + DAY * 6
        elif step == "month":
            start = day.replace(day=1)
            end = (start + DAY * 31).replace(day=1) - DAY
        return Period(max(start, self.date_from), min(end, self.date_to))


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1
