from pydantic import Field

from cluckwork.commerce.receivables import aging, balances, statement
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.context import Context
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Page
from cluckwork.mcp.registry import Tools
from cluckwork.mcp.views import reports

tools = Tools("Receivables", SALES_ACCESS, toolsets=["sales"])


class StatementArgs(statement.StatementQuery):
    customer: Ref = Field(description="Name or id.")


@tools.read(mirrors=["list_customer_balances"])
async def list_customer_balances(
    ctx: Context, args: balances.BalanceQuery
) -> Page[balances.Balance]:
    """Returns each customer's all-time confirmed total, paid, credited, refunded and outstanding,
    largest outstanding first; credit is negative. Filters: customer, owing_only. For the total
    owed, or for how long, use cluckwork_read_aging."""
    return await balances.page(ctx, args)


@tools.read(mirrors=["read_aging"], view=reports.aging)
async def read_aging(ctx: Context, args: aging.AgingQuery) -> aging.Aging:
    """Who owes me and for how long, now or on a past date? Returns totals and a page of customers,
    largest first, with what is not due, 1-30, 31-60, 61-90 and over 90 days past due, their credit
    and their outstanding. Filters: as_of, customer, min_days_overdue, sort."""
    return await aging.read(ctx, args)


@tools.read(mirrors=["read_statement"])
async def read_statement(ctx: Context, args: StatementArgs) -> statement.Statement:
    """Returns one customer's statement from date_from to date_to (default today), or with no
    dates the latest entries: opening balance, each order, payment, credit note and so on with the
    running balance, and closing balance."""
    return await statement.read(ctx, args.customer, args)
