"""Medicine withdrawals. Eggs that a flock lays during one are never sold."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core import clock
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import AnyCase, Dates, Day, Name, Ref, Text, WithReason
from cluckwork.core.kinds import RecordKind, name_in, voiding
from cluckwork.core.messages import msg
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended, from_row
from cluckwork.db.connection import Row
from cluckwork.db.schema.production import withdrawals
from cluckwork.production import exports
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.stock import ledger, tracing

WithdrawalStatus = Annotated[Literal["recorded", "voided"], AnyCase]


_WITHDRAWALS = """
    SELECT w.*, (SELECT name FROM flocks WHERE farm_id = w.farm_id AND id = w.flock_id) AS flock
    FROM withdrawals w WHERE w.farm_id = :farm
"""
_LISTING = Listing(
    "withdrawals",
    _WITHDRAWALS,
    {"w.id": UUID},
    {
        "flock": "w.flock_id = :flock",
        "among": "w.flock_id = ANY(:among)",
        "status": "w.status = :status",
        "date_from": "w.date_to >= :date_from",
        "date_to": "w.date_from <= :date_to",
    },
    descending=True,
)
# Empty lots count too, since a voided order may fill them again.
_WRONGLY_MARKED = """
    SELECT l.id, l.grade_id, l.withheld, l.quantity FROM egg_lots l
    WHERE l.farm_id = :farm AND l.flock_id = :flock AND l.laid_on BETWEEN :date_from AND :date_to
      AND l.withheld <> EXISTS (
          SELECT FROM withdrawals w
          WHERE w.farm_id = l.farm_id AND w.flock_id = l.flock_id AND w.status = 'recorded'
            AND l.laid_on BETWEEN w.date_from AND w.date_to)
"""


class NewWithdrawal(Dates):
    date_from: Day = Field(description="The first day of treatment.")
    date_to: Day = Field(description="The last day of the waiting time, included.")
    medicine: Name | None = Field(None, description="What was given.")
    note: Text | None = Field(None, description="For people to read.")


class WithdrawalQuery(Dates, PageQuery):
    flock: FlockFilter = None
    status: WithdrawalStatus | None = Field(None, description="`recorded` or `voided`.")


@dataclass(slots=True)
class Withdrawal:
    id: Id
    flock_id: Id
    flock: str
    date_from: date
    date_to: date
    status: WithdrawalStatus
    medicine: str | None
    note: str | None
    void_reason: str | None


@dataclass(slots=True)
class RecordedWithdrawal(Withdrawal):
    eggs_withheld: int
    already_sold: tracing.Trace


def show(tx: Tx, row: Row) -> Withdrawal:
    return from_row(Withdrawal, row)


async def load(tx: Tx, id: UUID) -> Withdrawal:
    row = await tx.first(f"{_WITHDRAWALS} AND w.id = :id", id=id)
    if row is None:
        raise NotFound(KIND.noun)
    tx.require_flock(row["flock_id"], KIND.noun)
    return show(tx, row)


get = reads(load)


@reads
async def page(tx: Tx, query: WithdrawalQuery) -> Page[Withdrawal]:
    filters = query.model_dump(include={"status", "date_from", "date_to"})
    flock = await flocks.filter_id(tx, query.flock)
    return await _LISTING.page(tx, query, show, flock=flock, among=tx.caller.flock_ids, **filters)


async def add(tx: Tx, flock_ref: Ref, data: NewWithdrawal) -> RecordedWithdrawal:
    tx.not_in_future(data.date_from, "date_from")
    flock = await flocks.lock(tx, flock_ref)
    id, fields = clock.new_id(), data.model_dump(include=set(NewWithdrawal.model_fields))
    await tx.insert(withdrawals, [{"id": id, "flock_id": flock["id"]} | fields])
    withdrawal = await load(tx, id)
    tx.audit("withdrawal", id, "created", after=withdrawal)
    eggs = await _mark_lots(tx, withdrawal)
    # Traced with the lots locked, so no order can slip between this list and the marking.
    query = tracing.TraceQuery(flock=flock["id"], date_from=data.date_from, date_to=data.date_to)
    return extended(withdrawal, RecordedWithdrawal, eggs, await tracing.follow(tx, query))


record = writes("withdrawal.record")(add)


@writes("withdrawal.void")
async def void(tx: Tx, id: UUID, data: WithReason) -> Withdrawal:
    await flocks.lock(tx, (await load(tx, id)).flock_id)
    before = await load(tx, id)
    KIND.check_move(tx, before.status, "voided")
    await tx.update(withdrawals, id, {"status": "voided", "void_reason": data.reason})
    after = await load(tx, id)
    await _mark_lots(tx, after)
    tx.audit("withdrawal", id, "voided", before, after)
    return after


async def _mark_lots(tx: Tx, changed: Withdrawal) -> int:
    """Withhold or release lots to match the standing withdrawals. Returns the eggs in them."""
    days = {"flock": changed.flock_id, "date_from": changed.date_from, "date_to": changed.date_to}
    await ledger.lock_grades(tx, (lot["grade_id"] for lot in await tx.all(_WRONGLY_MARKED, **days)))
    # Read again, since an order may have drawn on them while we waited.
    quantities = {
        ledger.LotKey(id, grade_id, withheld): quantity
        for id, grade_id, withheld, quantity in await tx.all(_WRONGLY_MARKED, **days)
    }
    await ledger.set_withheld(tx, quantities, changed.status == "recorded")
    return sum(quantities.values())


KIND = RecordKind(
    name="withdrawal",
    noun=msg("withdrawal"),
    table=withdrawals,
    label=name_in("flocks", "flock_id"),
    view=Withdrawal,
    load=load,
    title=lambda each: msg("Withdrawal for {flock}", flock=each.flock),
    readers=ANY_ROLE,
    write_scope=ENTRIES_WRITE,
    moves=[voiding("recorded", ADMIN_ONLY, void, WithReason)],
    facts="flock date_from date_to",
    exports=[exports.WITHDRAWALS],
    api_path="/withdrawals",
    page_path="/withdrawals",
)
