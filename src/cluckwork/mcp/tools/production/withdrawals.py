from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS
from cluckwork.production import withdrawals
from cluckwork.production.withdrawals import RecordedWithdrawal, Withdrawal, WithdrawalQuery

tools = Tools("Withdrawals", PRODUCTION_WRITE, ENTRIES_WRITE, toolsets=["production"])


class WithdrawalArgs(withdrawals.NewWithdrawal):
    flock: Ref = Field(description="Name or id.")


@tools.read(policy=ANY_ROLE, mirrors=["list_withdrawals", "get_withdrawal"])
async def list_withdrawals(ctx: Context, args: WithdrawalQuery) -> Page[Withdrawal]:
    """Returns medicine withdrawals, the last recorded first. Filters: flock, status, and
    date_from and date_to, which they overlap."""
    return await withdrawals.page(ctx, args)


@tools.write(mirrors=["record_withdrawal"])
async def record_withdrawal(ctx: Context, args: WithdrawalArgs) -> RecordedWithdrawal:
    """Record a flock's medicine and its waiting time. Eggs laid on those days can never be sold.
    Returns the eggs withheld and the orders that already took some: tell the user of those, and
    continue that list with cluckwork_trace_eggs."""
    return await withdrawals.record(ctx, args.flock, args)


transition_tool(
    tools,
    KINDS["withdrawal"],
    """Void a withdrawal entered by mistake, which makes its eggs sellable. One that has run its
    course needs nothing. Returns it.""",
    policy=ADMIN_ONLY,
)
