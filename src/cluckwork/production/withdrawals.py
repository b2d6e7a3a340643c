"""Medicine withdrawals. Eggs that a flock lays during one are never sold."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core import clock, holds
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE
from cluckwork.core.errors import Conflict, NotFound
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
from cluckwork.production.dates import check_day, check_order
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.stock import withholding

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
        "medicine": "strpos(lower(w.medicine), lower(:medicine)) > 0",
        "date_from": "w.date_to >= :date_from",
        "date_to": "w.date_from <= :date_to",
    },
    descending=True,
)


class NewWithdrawal(Dates):
    date_from: Day = Field(description="The first day of treatment.")
    date_to: Day = Field(description="The last day of the waiting time, included.")
    medicine: Name | None = Field(None, description="What was given.")
    note: Text | None = Field(None, description="Free text.")


class WithdrawalDates(WithReason):
    date_from: Day | None = Field(None, description="The right first day.")
    date_to: Day | None = Field(None, description="The right last day.")


class WithdrawalQuery(Dates, PageQuery):
    flock: FlockFilter = None
    medicine: Name | None = Field(None, description="Part of its name.")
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
class ChangedWithdrawal(Withdrawal):
    """With the eggs in stock that the write took off sale, or put on it."""

    eggs_withheld: int = 0
    eggs_released: int = 0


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
    return await _LISTING.page(
        tx,
        query,
        show,
        flock=await flocks.filter_id(tx, query.flock),
        among=tx.caller.flock_ids,
        medicine=query.medicine,
        **query.model_dump(include={"status", "date_from", "date_to"}),
    )


async def add(tx: Tx, flock_ref: Ref, data: NewWithdrawal) -> ChangedWithdrawal:
    holds.happened_on(tx, data.date_from, "date_from")
    flock = await flocks.lock(tx, flock_ref)
    _check_days(tx, flock, data.date_from, data.date_to)
    id, fields = clock.new_id(), data.model_dump(include=set(NewWithdrawal.model_fields))
    await tx.insert(withdrawals, [{"id": id, "flock_id": flock["id"]} | fields])
    return await _settle(tx, id, None, "created")


async def redate(tx: Tx, id: UUID, data: WithdrawalDates) -> ChangedWithdrawal:
    tx.require(ADMIN_ONLY, msg("correct a withdrawal"))
    flock, before = await _lock(tx, id)
    if before.status != "recorded":
        raise Conflict("invalid_transition", msg("This withdrawal is voided. Record a new one."))
    first, last = data.date_from or before.date_from, data.date_to or before.date_to
    if first != before.date_from:
        holds.happened_on(tx, first, "date_from")
    check_order(date_from=first, date_to=last)
    _check_days(tx, flock, first, last)
    await tx.update(withdrawals, id, {"date_from": first, "date_to": last})
    tx.audit_notes["reason"] = data.reason
    return await _settle(tx, id, before, "corrected")


async def make_void(tx: Tx, id: UUID, data: WithReason) -> ChangedWithdrawal:
    _, before = await _lock(tx, id)
    KIND.check_move(tx, before.status, "voided")
    await tx.update(withdrawals, id, {"status": "voided", "void_reason": data.reason})
    return await _settle(tx, id, before, "voided")


void = writes("withdrawal.void")(make_void)


async def _lock(tx: Tx, id: UUID) -> tuple[Row, Withdrawal]:
    flock = await flocks.lock(tx, (await load(tx, id)).flock_id)
    return flock, await load(tx, id)


def _check_days(tx: Tx, flock: Row, first: date, last: date) -> None:
    check_day(flock, first, until=last)
    if (days := (last - tx.today).days) > holds.OLD_DAYS:
        tx.hold(msg("This withholds every egg for the next {days} days.", days=days))


async def _settle(tx: Tx, id: UUID, before: Withdrawal | None, action: str) -> ChangedWithdrawal:
    after = await load(tx, id)
    old = before or after
    days = min(old.date_from, after.date_from), max(old.date_to, after.date_to)
    marked = await withholding.mark_lots(tx, after.flock_id, *days)
    if marked.released:
        tx.hold(
            msg(
                'This would release {eggs} withheld eggs of "{flock}" for sale.',
                eggs=marked.released,
                flock=after.flock,
            )
        )
    if marked.released and action == "voided":
        tx.hold(msg("If only the dates are wrong, correct the withdrawal instead."))
    tx.audit(KIND.name, id, action, before, after)
    return extended(after, ChangedWithdrawal, marked.withheld, marked.released)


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
    moved=ChangedWithdrawal,
    facts="flock date_from date_to",
    exports=[exports.WITHDRAWALS],
    api_path="/withdrawals",
    page_path="/withdrawals",
)
