from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, rest_router
from cluckwork.commerce.receivables import aging, balances, statement
from cluckwork.core.access import FARM_READ, SALES_ACCESS
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope

router = rest_router("Receivables", role(SALES_ACCESS), scope(FARM_READ))


@router.get("/customers/balances")
async def list_customer_balances(
    ctx: Ctx, query: Annotated[balances.BalanceQuery, Query()]
) -> Page[balances.Balance]:
    """List customers with a confirmed order or credit, largest outstanding first."""
    return await balances.page(ctx, query)


@router.get("/customers/{id}/statement")
async def read_statement(
    ctx: Ctx, id: UUID, query: Annotated[statement.StatementQuery, Query()]
) -> statement.Statement:
    """Read a customer's entries, oldest first, each with the running balance."""
    return await statement.read(ctx, id, query)


@router.get("/reports/aging")
async def read_aging(ctx: Ctx, query: Annotated[aging.AgingQuery, Query()]) -> aging.Aging:
    """Read what was open at the close of a day, by days past due."""
    return await aging.read(ctx, query)
