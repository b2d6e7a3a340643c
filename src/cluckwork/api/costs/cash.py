from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.costs.access import READING, WRITING
from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce.cashbook.accounts import AccountPatch, NewAccount, money_accounts
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.paging import Page
from cluckwork.costs.cash import position, recording, records
from cluckwork.costs.cash.records import CashMovement

router = rest_router("Cash")

add_named_routes(router, money_accounts, NewAccount, AccountPatch, writers=ADMIN_ONLY)


@router.get("/reports/cash", dependencies=READING)
async def read_cash(
    ctx: Ctx, query: Annotated[position.CashQuery, Query()]
) -> position.CashPosition:
    """What each money account holds, now or at the end of a past day."""
    return await position.read(ctx, query)


@router.get("/money-accounts/{id}/movements", dependencies=READING)
async def list_account_movements(
    ctx: Ctx, id: UUID, query: Annotated[position.MovementQuery, Query()]
) -> Page[position.AccountMovement]:
    """List all money into and out of one account, newest first."""
    return await position.movements(ctx, id, query)


@router.post("/cash-movements", status_code=201, dependencies=WRITING)
async def record_cash_movement(ctx: WriteCtx, data: recording.NewCashMovement) -> CashMovement:
    """Record a transfer, a count, or the owner's drawing or deposit."""
    return await recording.record(ctx, data)


@router.get("/cash-movements", dependencies=READING)
async def list_cash_movements(
    ctx: Ctx, query: Annotated[records.CashMovementQuery, Query()]
) -> Page[CashMovement]:
    """List transfers, counts, drawings and deposits, newest first."""
    return await records.page(ctx, query)


@router.get("/cash-movements/{id}", dependencies=READING)
async def get_cash_movement(ctx: Ctx, id: UUID) -> CashMovement:
    """Read one transfer, count, drawing or deposit."""
    return await records.get(ctx, id)
