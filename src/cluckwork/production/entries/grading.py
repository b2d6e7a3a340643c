"""Grading eggs after their day was submitted. They keep their flock, day and any withdrawal."""

import datetime as dt
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import Field, model_validator

from cluckwork.core import holds
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Count, Day, Input, Ref
from cluckwork.core.messages import FieldName, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.entries import holding, records, stocking
from cluckwork.production.entries.counts import MAX_LINES, Counts, GradeLine
from cluckwork.production.entries.inputs import GradeCount, grade_lines
from cluckwork.production.entries.storing import store
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import ledger, posting
from cluckwork.production.stock.events import Event
from cluckwork.production.units import UnitChoice

_LOSSES = ("cracked", "dirty", "discarded")
# A recount may have found more than the entry has left to grade. That needs a correction.
_WAITING = """
    SELECT * FROM (
        SELECT l.id, l.entry_id, l.laid_on, l.withheld, LEAST(l.quantity, (
            SELECT total_eggs - cracked - dirty - discarded - coalesce((
                SELECT sum(quantity * eggs_per_unit) FROM entry_grades
                WHERE farm_id = :farm AND entry_id = l.entry_id), 0)
            FROM daily_entries WHERE farm_id = :farm AND id = l.entry_id)) AS eggs
        FROM egg_lots l
        WHERE l.farm_id = :farm AND l.flock_id = :flock AND l.grade_id IS NULL
          AND l.quantity > 0 AND l.laid_on <= :day) waiting
    WHERE eggs > 0 ORDER BY laid_on
"""


class GradedCount(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Count | None = Field(None, description="Leave out on one line for the rest.")
    unit: UnitChoice = None


class NewGrading(Input):
    flock: Ref = Field(validation_alias="flock_id", description="Name or id.")
    date: Day | None = Field(None, description="The day graded. Default: today.")
    laid_on: Day | None = Field(
        None, description="Only that day's eggs. Default: those of `date`, then the oldest."
    )
    grades: list[GradedCount] = Field([], max_length=MAX_LINES, description="Good eggs.")
    cracked: Count = Field(0, description="More single eggs lost.")
    dirty: Count = Field(0, description="More single eggs lost.")
    discarded: Count = Field(0, description="More single eggs lost.")

    @model_validator(mode="after")
    def _grades_something(self) -> Self:
        if sum(line.quantity is None for line in self.grades) > 1:
            raise ValueError("only one grade can take the rest")
        lost = any(getattr(self, name) for name in _LOSSES)
        if not lost and all(line.quantity == 0 for line in self.grades):
            raise ValueError("give the grades")
        return self


@dataclass(slots=True)
class GradedDay:
    entry_id: Id
    laid_on: dt.date
    grades: list[GradeLine]
    lost: int
    withheld: bool


@dataclass(slots=True)
class Grading:
    flock_id: Id
    flock: str
    date: dt.date
    days: list[GradedDay]
    still_ungraded: int  # The flock's eggs laid by that date.


@writes("daily_entry.grade")
async def record(tx: Tx, data: NewGrading) -> Grading:
    day = holds.happened_on(tx, data.date, "date")
    flock = await flocks.lock(tx, data.flock)
    twice = msg('This grading was just recorded for "{flock}".', flock=flock["name"])
    noted = await holding.hold_repeated(
        tx, flock, [day, data.model_dump(exclude={"flock", "date"})], twice
    )
    lines = await grade_lines(
        tx, [GradeCount(grade=g.grade, quantity=g.quantity or 0, unit=g.unit) for g in data.grades]
    )
    await ledger.lock_grades(tx, [None, *(line.grade_id for line in lines)])
    waiting = await tx.all(_WAITING, flock=flock["id"], day=day)
    stated = sum(line.eggs for line in lines) + sum(getattr(data, name) for name in _LOSSES)
    lots = _chosen(flock, waiting, data, stated)
    rest = sum(lot["eggs"] for lot in lots) - stated
    lines = [
        GradeLine.of(line.grade_id, line.grade, rest) if given.quantity is None else line
        for line, given in zip(lines, data.grades, strict=True)
    ]
    days, events = [], []
    for lot, part in zip(lots, _parts(lots, lines, data), strict=True):
        before = await records.load(tx, lot["entry_id"])
        await store(tx, before, before.counts().plus(replace(part, total_eggs=0)), **noted)
        tx.audit("daily_entry", before.id, "graded", before, await records.load(tx, before.id))
        events += await stocking.arrivals(tx, before, "graded", day, stocking.good_eggs(part))
        events.append(_taking(tx, lot, day, part.total_eggs))
        days.append(GradedDay(before.id, before.date, part.grades, part.losses(), before.withheld))
    await posting.post(tx, events)
    taken = sum(event.eggs for event in events if event.kind == "grading")
    left = sum(lot["eggs"] for lot in waiting) - taken
    return Grading(flock["id"], flock["name"], day, days, left)


def _chosen(flock: Row, waiting: list[Row], data: NewGrading, stated: int) -> list[Row]:
    """As few days' lots as hold the stated eggs, and at least one."""
    offered = [lot for lot in waiting if data.laid_on in (None, lot["laid_on"])]
    offered.sort(key=lambda lot: lot["laid_on"] != data.date)
    chosen: list[Row] = []
    eggs = 0
    for lot in offered:
        if eggs < max(stated, 1):
            chosen.append(lot)
            eggs += lot["eggs"]
    if eggs < max(stated, 1):
        raise Invalid(
            "insufficient_stock",
            msg(
                '"{flock}" has {waiting} ungraded eggs for that, and this grades {eggs}. Check the '
                "counts and dates. If more were collected than its entry says, correct the entry.",
                flock=flock["name"],
                waiting=eggs,
                eggs=stated,
            ),
        )
    if not data.laid_on and not data.date and len({lot["withheld"] for lot in waiting}) > 1:
        chosen = waiting
    if len({lot["withheld"] for lot in chosen}) > 1:
        raise Invalid(
            "mixed_withdrawal",
            msg(
                'Some ungraded eggs of "{flock}" are withheld and others are not. Grade one day\'s '
                "eggs at a time, giving {field}.",
                flock=flock["name"],
                field=FieldName("laid_on"),
            ),
        )
    return chosen


def _parts(lots: Sequence[Row], lines: Sequence[GradeLine], data: NewGrading) -> list[Counts]:
    """Fill each lot in turn. A line that is split between two is counted in single eggs."""
    losses = {name: getattr(data, name) for name in _LOSSES}
    queue, parts = deque(lines), []
    for lot in lots:
        room, lost, graded = lot["eggs"], {}, []
        for name in _LOSSES:
            lost[name] = min(room, losses[name])
            losses[name] -= lost[name]
            room -= lost[name]
        while queue and room:
            line = queue.popleft()
            if line.eggs > room:
                queue.appendleft(GradeLine.of(line.grade_id, line.grade, line.eggs - room))
                line = GradeLine.of(line.grade_id, line.grade, room)
            graded.append(line)
            room -= line.eggs
        parts.append(Counts.of(graded, **lost))
    return parts


def _taking(tx: Tx, lot: Row, day: dt.date, eggs: int) -> Event:
    return Event(
        grade_id=None,
        kind="grading",
        day=day,
        late=day < tx.today,
        eggs=eggs,
        lot_id=lot["id"],
        record_id=lot["entry_id"],
    )
