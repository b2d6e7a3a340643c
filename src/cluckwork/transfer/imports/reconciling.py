"""Holding an import to the file's own totals, and to the columns that it did not read."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from heapq import merge
from typing import Any

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import Message, Remedy, all_of, msg, sentences
from cluckwork.transfer import words
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.reading.body import Unread
from cluckwork.transfer.reading.cells import NOT_CALCULATED, show
from cluckwork.transfer.reading.headers import ignoring
from cluckwork.transfer.reading.numbers import possible_numbers

Series = Iterable[tuple[int, Decimal | int]]  # Figures by line, in the file's order.

_WRITTEN_AS_MONEY = re.compile(r".*[$£¥\u20a0-\u20c0].*|[-(]?[\d., ]*\d[.,]\d\d\)?")
_WORD_AND_NUMBER = re.compile(r"([^\W\d]+)\d+")


def check_totals(job: Job[Any], field: str, *ways: Series) -> None:
    """Each row of totals must equal the rows above it, back to a heading, a total or the top.

    `ways` are ways to count the column besides adding up its cells, with the void rows or without.
    """
    # A zero is what a report has there when its formulas were not calculated.
    stated = {n: sums[field] for n, sums in job.table.totals.items() if any(sums.get(field, ()))}
    if not stated or job.problems.lines:
        return

    def cells(rows: Iterable[Any]) -> Series:
        return ((r.line, getattr(r, field, None) or (r.extra or {}).get(field, 0)) for r in rows)

    live = (row for row in job.rows if not row.never_happened())
    misses = [_misses(job, stated, way) for way in (*ways, cells(live), cells(job.rows))]
    for line, found in min(misses, key=len).items():
        cause = msg(
            "The file gives a total of {stated}, but the rows above it come to {found}. Look for "
            "a row that is missing or wrong, or take the total out.",
            stated=min(stated[line], key=lambda number: abs(number - found)),
            found=found,
        )
        job.problems.add(line, field, cause)


def _misses(job: Job[Any], stated: dict[int, set[Decimal]], series: Series) -> dict[int, Decimal]:
    breaks = ((line, 0) for line in sorted([*job.table.totals, *job.table.heading_lines]))
    running, starts, last, misses = Decimal(0), {Decimal(0)}, Decimal(0), {}
    ends = {*job.table.totals, *job.table.heading_lines}
    for line, figure in merge(series, breaks):
        running += figure
        if line in ends:
            if line in stated and all(running - total not in starts for total in stated[line]):
                misses[line] = running - last or running
            starts.add(last := running)
    return misses


def numeric(job: Job[Any]) -> list[Unread]:
    """The unread columns that hold numbers other than zero."""

    def holds_numbers(column: Unread) -> bool:
        numbers = [possible_numbers(str(cell).rstrip("% ")) for cell in column.samples]
        mostly = sum(map(bool, numbers)) * 2 >= len(numbers)
        return NOT_CALCULATED in column.samples or (mostly and any(map(any, numbers)))

    return [column for column in job.table.unread if holds_numbers(column)]


def mentions(column: Unread, *lists: str) -> bool:
    parts = (_WORD_AND_NUMBER.sub(r"\1", part) for part in words.split(column.title))
    return not words.keys(*lists).isdisjoint(parts)


def may_be_money(job: Job[Any], *hints: str, by_looks: bool = True) -> list[Unread]:
    """The unread columns whose headers have these hints, or whose cells look like amounts."""

    def looks_like_money(column: Unread) -> bool:
        return any(
            cell % 1 if isinstance(cell, Decimal) else _WRITTEN_AS_MONEY.fullmatch(str(cell))
            for cell in column.samples
        )

    return [
        column
        for column in numeric(job)
        if not mentions(column, "unrelated_to_money")
        and words.key(column.title) not in words.keys("not_money")
        and (mentions(column, *hints) or (by_looks and looks_like_money(column)))
    ]


def refuse_unread(columns: Sequence[Unread], advice: Message | None = None) -> None:
    if not columns:
        return
    told = msg(
        "Nothing was imported, since {columns} was not read and may change the figures.",
        columns=all_of(show(column.title) for column in columns),
    )
    raise Invalid(
        "unread_column",
        sentences([told, *filter(None, [advice])]),
        Remedy(msg("To read it"), "map", f"FIELD={columns[0].title}", msg("what it holds")),
        *(
            ignoring(msg("If {column} changes nothing", column=show(each.title)), each.title)
            for each in columns
        ),
        unread_columns=[column.title for column in columns],
    )
