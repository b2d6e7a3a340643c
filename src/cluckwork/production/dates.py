"""Checks on the dates of a flock's records."""

from datetime import date
from itertools import pairwise

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import FieldName, msg
from cluckwork.db.connection import Row


def check_order(**days: date | None) -> None:
    """The fields that have a day are in the order given."""
    given = [(name, day) for name, day in days.items() if day]
    for (first, earlier), (then, later) in pairwise(given):
        if earlier > later:
            raise Invalid(
                "invalid_input",
                msg(
                    "{first} must not be after {then}.",
                    first=FieldName(first),
                    then=FieldName(then),
                ),
            )


def check_day(flock: Row, day: date, until: date | None = None) -> None:
    """The flock was there on the day, or on at least one from it `until` another."""
    name, placed, depleted = flock["name"], flock["placement_date"], flock["depleted_on"]
    if (until or day) < placed:
        raise Invalid(
            "before_placement",
            msg(
                '"{flock}" was placed on {placed}, after {day}. Check the date and the flock.',
                flock=name,
                placed=placed,
                day=until or day,
            ),
        )
    if depleted and day > depleted:
        raise Invalid(
            "after_depletion",
            msg(
                '"{flock}" was depleted on {depleted}, before {day}. Check the date and the flock.',
                flock=name,
                depleted=depleted,
                day=day,
            ),
        )
