"""Withdrawals and treatments as they are recorded: with the orders that already took their eggs.

Each is traced with its lots still locked, so no order can slip between the marking and the list.
"""

from dataclasses import dataclass
from uuid import UUID

from cluckwork.commerce import tracing
from cluckwork.core.inputs import Ref
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import extended
from cluckwork.production import treatments, withdrawals
from cluckwork.production.withdrawals import ChangedWithdrawal, NewWithdrawal, WithdrawalDates


@dataclass(slots=True, kw_only=True)
class RecordedWithdrawal(ChangedWithdrawal):
    already_sold: tracing.Trace


@dataclass(slots=True)
class RecordedTreatment(treatments.Treatment):
    eggs_withheld: int
    already_sold: tracing.Trace | None  # Null when there is no withdrawal.


@writes("withdrawal.record")
async def record_withdrawal(tx: Tx, flock_ref: Ref, data: NewWithdrawal) -> RecordedWithdrawal:
    return await _with_sales(tx, await withdrawals.add(tx, flock_ref, data))


@writes("withdrawal.correct")
async def correct_withdrawal(tx: Tx, id: UUID, data: WithdrawalDates) -> RecordedWithdrawal:
    return await _with_sales(tx, await withdrawals.redate(tx, id, data))


@writes("treatment.record")
async def record_treatment(tx: Tx, data: treatments.NewTreatment) -> RecordedTreatment:
    treatment, withdrawal = await treatments.add(tx, data)
    if withdrawal is None:
        return extended(treatment, RecordedTreatment, 0, None)
    sold = await _sold(tx, withdrawal)
    return extended(treatment, RecordedTreatment, withdrawal.eggs_withheld, sold)


async def _with_sales(tx: Tx, withdrawal: ChangedWithdrawal) -> RecordedWithdrawal:
    return extended(withdrawal, RecordedWithdrawal, already_sold=await _sold(tx, withdrawal))


async def _sold(tx: Tx, withdrawal: ChangedWithdrawal) -> tracing.Trace:
    days = {"date_from": withdrawal.date_from, "date_to": withdrawal.date_to}
    return await tracing.follow(tx, tracing.TraceQuery(flock=withdrawal.flock_id, **days))
