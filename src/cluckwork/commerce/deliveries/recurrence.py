"""The days on which a standing order is delivered."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, get_args

from dateutil.rrule import MO, WEEKLY, rrule
from pydantic import BeforeValidator

WeekdayName = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[WeekdayName, ...] = get_args(WeekdayName)


def _in_full(value: object) -> object:
    """ "Tue" and "TU" are Tuesday. Numbers are refused, since programs disagree on which is 1."""
    start = value.strip().lower() if isinstance(value, str) else ""
    return next((name for name in WEEKDAYS if len(start) > 1 and name.startswith(start)), value)


Weekday = Annotated[WeekdayName, BeforeValidator(_in_full)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Recurrence:
    """Weeks run from Monday, and are counted from the one that holds the first delivery."""

    weekdays: Sequence[str]
    every_weeks: int
    date_from: date
    date_to: date | None

    def days(self, first: date, last: date) -> list[date]:
        numbers = [number for number, name in enumerate(WEEKDAYS) if name in self.weekdays]
        start = self.date_from + timedelta(min((n - self.date_from.weekday()) % 7 for n in numbers))
        # Whole periods that are over are stepped past, so an old rule costs what a new one does.
        period = timedelta(weeks=self.every_weeks)
        start += period * max(0, (first - start) // period)
        rule = rrule(
            WEEKLY,
            interval=self.every_weeks,
            byweekday=numbers,
            wkst=MO,
            dtstart=datetime.combine(start, time()),
            until=datetime.combine(min(last, self.date_to or last), time()),
        )
        return [moment.date() for moment in rule if moment.date() >= first]
