"""One day of the sample farm's story."""

import datetime as dt
from collections.abc import Awaitable, Iterator
from random import Random
from typing import TypeAlias

from cluckwork.core.access import Role
from cluckwork.core.context import Context

Steps: TypeAlias = Iterator[Awaitable[object]]


class Day:
    def __init__(self, staff: dict[Role, Context], first_run: dt.date, day: dt.date) -> None:
        self.staff, self.date = staff, day
        self.number = (day - first_run).days
        self.weekday = day.weekday()
        self.chance = Random(self.number)

    def plus(self, days: int) -> dt.date:
        return self.date + dt.timedelta(days)

    def every(self, days: int, starting: int) -> bool:
        return self.number >= starting and (self.number - starting) % days == 0
