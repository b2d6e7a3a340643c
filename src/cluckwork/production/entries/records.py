"""Daily entries: what one is, and reading them."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row
from cluckwork.production.entries.counts import NUMBERS, Counts, GradeLine, hen_day_rate
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.stock.withholding import under_withdrawal
from cluckwork.production.supplies import usage
from cluckwork.production.supplies.measures import ShownQuantity, plain

EntryStatus = Annotated[Literal["draft", "submitted", "voided"], AnyCase]


NOUN = msg("daily entry")

_ENTRIES = f"""
    SELECT e.*,
        (SELECT name FROM flocks WHERE farm_id = e.farm_id AND id = e.flock_id) AS flock,
        ARRAY(
            SELECT (l.grade_id,
                    (SELECT name FROM grades WHERE farm_id = l.farm_id AND id = l.grade_id),
                    l.quantity, l.unit, l.eggs_per_unit)
            FROM entry_grades l WHERE l.farm_id = e.farm_id AND l.entry_id = e.id
            ORDER BY l.position) AS lines,
        {under_withdrawal("e.flock_id", "e.entry_date")} AS withheld
    FROM daily_entries e WHERE e.farm_id = :farm
"""
_ON_DAY = """
    SELECT id FROM daily_entries
    WHERE farm_id = :farm AND flock_id = :flock AND entry_date = :day AND status <> 'voided'
"""
_LISTING = Listing(
    "daily entries",
    _ENTRIES,
    {"e.entry_date": dt.date, "e.id": UUID},
    {
        "flock": "e.flock_id = :flock",
        "among": "e.flock_id = ANY(:among)",
        # Spelled out, because a partial index cannot serve a parameter.
        "draft": "e.status = 'draft'",
        "submitted": "e.status = 'submitted'",
        "voided": "e.status = 'voided'",
        "date_from": "e.entry_date >= :date_from",
        "date_to": "e.entry_date <= :date_to",
    },
    descending=True,
)


class EntryQuery(Dates, PageQuery):
    flock: FlockFilter = None
    status: EntryStatus | None = Field(None, description="`draft`, `submitted` or `voided`.")


@dataclass(slots=True)
class DailyEntry:
    id: Id
    flock_id: Id
    flock: str
    date: dt.date
    status: EntryStatus
    total_eggs: int
    cracked: int
    dirty: int
    discarded: int
    deaths: int
    grades: list[GradeLine]
    ungraded_eggs: int
    graded_later: bool
    feed: list[usage.FeedLine]
    water_litres: ShownQuantity | None
    opening_birds: int | None
    hen_day_rate: float | None
    withheld: bool
    stocked: bool
    warning: str | None
    note: str | None
    reason: str | None
    version: int

    def counts(self) -> Counts:
        return Counts.of(self.grades, **{name: getattr(self, name) for name in NUMBERS})

    def in_force(self) -> Counts:
        """What counts towards birds and stock, which is nothing unless it is submitted."""
        return self.counts() if self.status == "submitted" else Counts.of()


def show(tx: Tx, row: Row) -> DailyEntry:
    lines = [GradeLine.of(*line) for line in row["lines"]]
    counts = Counts.of(lines, **{name: row[name] for name in NUMBERS})
    eggs, birds = row["total_eggs"], row["opening_birds"]
    too_many = birds is not None and eggs > birds
    return DailyEntry(
        id=row["id"],
        flock_id=row["flock_id"],
        flock=row["flock"],
        date=row["entry_date"],
        status=row["status"],
        **counts.numbers(),
        grades=lines,
        ungraded_eggs=counts.ungraded(),
        graded_later=row["graded_later"],
        feed=[],
        water_litres=row["water_litres"] and plain(row["water_litres"]),
        opening_birds=birds,
        hen_day_rate=hen_day_rate(eggs, birds),
        withheld=row["withheld"],
        stocked=row["stocked"],
        warning=f"More eggs ({eggs}) than birds ({birds}). Check the units." if too_many else None,
        note=row["note"],
        reason=row["reason"],
        version=row["version"],
    )


async def load(tx: Tx, id: UUID) -> DailyEntry:
    row = await tx.first(f"{_ENTRIES} AND e.id = :id", id=id)
    if row is None:
        raise NotFound(NOUN)
    tx.require_flock(row["flock_id"], NOUN)
    entry = show(tx, row)
    await _add_feed(tx, [entry])
    return entry


async def _add_feed(tx: Tx, entries: list[DailyEntry]) -> None:
    feed = await usage.of_entries(tx, [entry.id for entry in entries])
    for entry in entries:
        entry.feed = feed[entry.id]


get = reads(load)


async def lock(tx: Tx, id: UUID) -> tuple[Row, DailyEntry]:
    """An entry and its flock, whose row is the lock on all of its entries."""
    flock = await flocks.lock(tx, (await load(tx, id)).flock_id)
    return flock, await load(tx, id)


async def on_day(tx: Tx, flock_id: UUID, day: dt.date) -> DailyEntry | None:
    id = await tx.value(_ON_DAY, flock=flock_id, day=day)
    return await load(tx, id) if id else None


@reads
async def page(tx: Tx, query: EntryQuery) -> Page[DailyEntry]:
    found = await _LISTING.page(
        tx,
        query,
        show,
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        date_from=query.date_from,
        date_to=query.date_to,
        **({query.status: True} if query.status else {}),
    )
    await _add_feed(tx, found.items)
    return found
