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
    """Returns each customer's all-time sold, paid and outstanding, largest first; credit is
    negative. Filters: customer, owing_only. For the total use cluckwork_read_aging."""
    return await balances.page(ctx, args)


@tools.read(mirrors=["read_aging"], view=reports.aging)
async def read_aging(ctx: Context, args: aging.AgingQuery) -> aging.Aging:
    """Who owes me, and for how long? Returns totals and customers, with debts by days past due.
    Filters: as_of, customer, min_days_overdue, sort."""
    return await aging.read(ctx, args)


@tools.read(mirrors=["read_statement"])
async def read_statement(ctx: Context, args: StatementArgs) -> statement.Statement:
    """Returns a customer's statement with running balance, from date_from to date_to, or else the
    latest entries."""
    return await statement.read(ctx, args.customer, args)
