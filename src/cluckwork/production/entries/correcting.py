"""Correcting a submitted entry."""

from typing import Any
from uuid import UUID

from cluckwork.core import own_corrections
from cluckwork.core.errors import Conflict
from cluckwork.core.kinds import check_version
from cluckwork.core.messages import Choice, msg
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.production.entries import records
from cluckwork.production.entries.counts import NUMBERS, Counts
from cluckwork.production.entries.inputs import Correction, counts_of, grade_lines
from cluckwork.production.entries.recording import is_recent
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.entries.storing import rewrite

# An entry is someone's own if nobody else put a figure in it.
_GIVING_FIGURES = ("created", "replaced", "added_to", "graded", "corrected")


@writes("daily_entry.correct")
async def correct(tx: Tx, id: UUID, data: Correction) -> DailyEntry:
    flock, entry = await records.lock(tx, id)
    await own_corrections.require_admin_or_author(
        tx,
        id,
        msg("correct an entry"),
        actions=_GIVING_FIGURES,
        fresh=is_recent(tx.today, entry.date),
    )
    if entry.status != "submitted":
        raise Conflict(
            "not_submitted",
            msg(
                "This entry is {status}, and only a submitted one is corrected. "
                "Record the day again, replacing a draft.",
                status=Choice(entry.status),
            ),
        )
    check_version(entry.version, data.version)
    counts = await _corrected(tx, entry, data)
    columns: dict[str, Any] = {}
    if data.water_litres not in (None, entry.water_litres or 0):
        columns["water_litres"] = data.water_litres or None
    gives_feed = data.feed is not None and bool(data.feed or entry.feed)
    if counts == entry.counts() and not columns and not gives_feed:
        return entry
    if counts.ungraded() > 0 and (data.ungraded or not counts.grades):
        columns["graded_later"] = True
    return await rewrite(
        tx, flock, entry, counts, "corrected", data.feed, reason=data.reason, **columns
    )


async def _corrected(tx: Tx, entry: DailyEntry, data: Correction) -> Counts:
    old = entry.counts()
    numbers = old.numbers() | data.model_dump(include=set(NUMBERS), exclude_none=True)
    lines = old.grades
    if data.grades is not None:
        lines = await grade_lines(tx, data.grades, old.by_grade())
    # While eggs wait to be graded the total stands, and they are what the grades leave of it.
    total_stands = entry.ungraded_eggs and data.ungraded is None and (entry.stocked or not lines)
    if data.total_eggs is None and not total_stands:
        del numbers["total_eggs"]
    return await counts_of(tx, lines, data.ungraded, **numbers)
