from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.production.access import READING, RECORDING
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.paging import Page
from cluckwork.production import withdrawals
from cluckwork.production.withdrawals import (
    NewWithdrawal,
    RecordedWithdrawal,
    Withdrawal,
    WithdrawalQuery,
)

router = rest_router("Withdrawals")


@router.post("/flocks/{id}/withdrawals", status_code=201, dependencies=RECORDING)
async def record_withdrawal(ctx: WriteCtx, id: UUID, data: NewWithdrawal) -> RecordedWithdrawal:
    """Withhold for good the eggs laid on these days, and list the orders that already took any."""
    return await withdrawals.record(ctx, id, data)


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
