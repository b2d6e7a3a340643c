"""Spreading a cost over months."""

from datetime import date

MAX_MONTHS = 120


def spread(cost_minor: int, first_day: date, months: int) -> list[tuple[date, int]]:
    """Equal parts, the odd minor units going to the earliest.

    The first counts on its own day and each later one on the first of its month, so that a month
    so far already bears its part.
    """
    part, odd = divmod(abs(cost_minor), months)
    sign = -1 if cost_minor < 0 else 1
    return [(_day(first_day, n), sign * (part + (n < odd))) for n in range(months)]


def _day(first_day: date, months_later: int) -> date:
    years, month = divmod(first_day.month - 1 + months_later, 12)
    return max(first_day, date(first_day.year + years, month + 1, 1))
