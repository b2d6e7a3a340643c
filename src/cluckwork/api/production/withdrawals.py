from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import CORRECTING, READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce import recalls
from cluckwork.commerce.recalls import RecordedWithdrawal
from cluckwork.core.paging import Page
from cluckwork.production import withdrawals
from cluckwork.production.withdrawals import (
    NewWithdrawal,
    Withdrawal,
    WithdrawalDates,
    WithdrawalQuery,
)

router = rest_router("Withdrawals")


@router.post("/flocks/{id}/withdrawals", status_code=201, dependencies=RECORDING)
async def record_withdrawal(ctx: WriteCtx, id: UUID, data: NewWithdrawal) -> RecordedWithdrawal:
    """Withhold for good the eggs laid on these days, and list the orders that already took any."""
    return await recalls.record_withdrawal(ctx, id, data)


@router.post("/withdrawals/{id}/correct", dependencies=CORRECTING)
async def correct_withdrawal(ctx: WriteCtx, id: UUID, data: WithdrawalDates) -> RecordedWithdrawal:
    """Change a withdrawal's days. A dry run says how many eggs that would release."""
    return await recalls.correct_withdrawal(ctx, id, data)


@router.get("/withdrawals", dependencies=READING)
async def list_withdrawals(
    ctx: Ctx, query: Annotated[WithdrawalQuery, Query()]
) -> Page[Withdrawal]:
    """List the withdrawals that overlap the dates, the last recorded first."""
    return await withdrawals.page(ctx, query)


@router.get("/withdrawals/{id}", dependencies=READING)
async def get_withdrawal(ctx: Ctx, id: UUID) -> Withdrawal:
    """Read one withdrawal."""
    return await withdrawals.get(ctx, id)
