"""Keeping the coming week's drafts in step with their standing orders.

Saving, pausing, a new price and the clock all end in `follow`, which compares the drafts that there
should be with those that there are. A customer's balance row is the lock on their standing orders.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from uuid import UUID

from cluckwork.commerce import ledger, redrafting
from cluckwork.commerce.deliveries import records, standing_prices
from cluckwork.commerce.orders import finding, posting
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.orders.lines import Line, stored_line
from cluckwork.commerce.orders.unsaved import Unsaved
from cluckwork.core import holds
from cluckwork.core.jobs import for_every_farm
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.db.schema.deliveries import standing_drafts

DAYS_AHEAD = 7
MAX_DAYS_CAUGHT_UP = holds.OLD_DAYS

_UNFINISHED = f"""{records.STANDING}
    AND (s.date_to IS NULL OR s.date_to >= LEAST(CAST(:today AS date), s.drafted_through + 1))
"""
_FORGET = "DELETE FROM standing_drafts WHERE farm_id = :farm AND order_id = ANY(:ids)"
_STILL_UNEDITED = """
    UPDATE standing_drafts SET order_version = order_version + 1
    WHERE farm_id = :farm AND order_id = ANY(:ids)
"""
_ADVANCE = """
    UPDATE standing_orders SET drafted_through = :day
    WHERE farm_id = :farm AND id = ANY(:ids) AND drafted_through < :day
"""


@dataclass(slots=True)
class _Plan:
    standing: Row
    make: dict[date, list[Line]] = field(default_factory=dict)
    rewrite: dict[UUID, list[Line]] = field(default_factory=dict)
    remove: list[UUID] = field(default_factory=list)


def last_day(tx: Tx) -> date:
    return tx.today + timedelta(DAYS_AHEAD)


def first_undrafted(tx: Tx, standing: Row) -> date:
    day: date = standing["drafted_through"] + timedelta(1)
    return max(day, tx.today - timedelta(MAX_DAYS_CAUGHT_UP))


async def unfinished(tx: Tx) -> list[Row]:
    return await tx.all(_UNFINISHED)


@for_every_farm(redrafting.JOB, "*/15 * * * *")
async def follow_all(tx: Tx) -> None:
    """Looks first with no lock, so that a run with nothing to do holds up no sale."""
    behind = [
        plan.standing
        for plan in await _plans(tx, await unfinished(tx))
        if plan.make
        or plan.rewrite
        or plan.remove
        or plan.standing["drafted_through"] < last_day(tx)
    ]
    if behind:
        accounts = await ledger.lock_all(tx, {each["customer_id"] for each in behind})
        await follow(tx, accounts, [each["id"] for each in behind])


async def follow(tx: Tx, accounts: Mapping[UUID, ledger.Account], ids: Sequence[UUID]) -> None:
    # One that was merged away while we waited for its lock is left for the next run.
    rows = await tx.all(
        f"{records.STANDING} AND s.id = ANY(:ids) AND s.customer_id = ANY(:locked) ORDER BY s.id",
        ids=ids,
        locked=list(accounts),
    )
    plans = await _plans(tx, rows)
    await _remove(tx, accounts, [id for plan in plans for id in plan.remove])
    await _rewrite(tx, accounts, plans)
    await _make(tx, accounts, plans)
    await tx.execute(_ADVANCE, ids=[row["id"] for row in rows], day=last_day(tx))


async def _plans(tx: Tx, rows: Sequence[Row]) -> list[_Plan]:
    if not rows:
        return []
    since = {row["id"]: min(tx.today, first_undrafted(tx, row)) for row in rows}
    due = [(row, records.due_days(row, since[row["id"]], last_day(tx))) for row in rows]
    wanted = await standing_prices.lines_by_day(tx, due)
    made = await records.made_since(tx, since)
    drafts = [each["order_id"] for days in made.values() for each in days]
    stored: dict[UUID, list[Line]] = defaultdict(list)
    for line in await orders.line_rows(tx, drafts):
        stored[line["order_id"]].append(stored_line(line))
    return [_plan(row, wanted[row["id"]], made[row["id"]], stored) for row in rows]


def _plan(
    standing: Row, wanted: dict[date, list[Line]], made: list[Row], stored: dict[UUID, list[Line]]
) -> _Plan:
    plan = _Plan(standing, make={day: lines for day, lines in wanted.items() if lines})
    for draft in made:
        id, day = draft["order_id"], draft["day"]
        lines = plan.make.pop(day, None)
        if draft["status"] != "draft":
            continue
        if draft["edited"]:  # A person's work gives way only to a skip of that very day.
            if draft["order_date"] == day and day in standing["skipped"]:
                plan.remove.append(id)
        elif not lines:
            plan.remove.append(id)
        elif lines != stored[id]:
            plan.rewrite[id] = lines
    return plan


async def _found(tx: Tx, ids: Sequence[UUID]) -> list[Row]:
    return [row for row in await finding.find_many(tx, [(id, None) for id in ids]) if row]


async def _remove(tx: Tx, accounts: Mapping[UUID, ledger.Account], ids: list[UUID]) -> None:
    """The day is forgotten too, so that resuming or unskipping drafts it afresh."""
    # An edit may have given a draft to another customer, whose it then is.
    if rows := [row for row in await _found(tx, ids) if row["customer_id"] in accounts]:
        await posting.erase(tx, accounts, rows)
        await tx.execute(_FORGET, ids=[row["id"] for row in rows])


async def _rewrite(tx: Tx, accounts: Mapping[UUID, ledger.Account], plans: list[_Plan]) -> None:
    lines = {id: lines for plan in plans for id, lines in plan.rewrite.items()}
    drafts = [
        await posting.reopen(tx, accounts[row["customer_id"]], row)
        for row in await _found(tx, list(lines))
    ]
    included = tx.farm.prices_include_tax
    await posting.post(tx, [replace(d, lines=lines[d.id], tax_included=included) for d in drafts])
    await tx.execute(_STILL_UNEDITED, ids=list(lines))


async def _make(tx: Tx, accounts: Mapping[UUID, ledger.Account], plans: list[_Plan]) -> None:
    drafts, made = [], []
    for plan in plans:
        for day, lines in plan.make.items():
            draft = Unsaved(
                account=accounts[plan.standing["customer_id"]],
                order_date=day,
                status="draft",
                lines=lines,
                tax_included=tx.farm.prices_include_tax,
            )
            drafts.append(draft)
            key = {"standing_order_id": plan.standing["id"], "day": day}
            made.append(key | {"order_id": draft.id, "order_version": 1})
    await posting.post(tx, drafts)
    await tx.insert(standing_drafts, made)
