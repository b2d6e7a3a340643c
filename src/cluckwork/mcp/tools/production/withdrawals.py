from uuid import UUID

from pydantic import Field

from cluckwork.commerce import recalls
from cluckwork.commerce.recalls import RecordedWithdrawal
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS
from cluckwork.production import treatments, withdrawals
from cluckwork.production.treatments import NewTreatment, Treatment, TreatmentQuery
from cluckwork.production.withdrawals import Withdrawal, WithdrawalQuery

tools = Tools(
    "Treatments and withdrawals", PRODUCTION_WRITE, ENTRIES_WRITE, toolsets=["production"]
)


class WithdrawalArgs(withdrawals.NewWithdrawal):
    flock: Ref = Field(description="Name or id.")


class WithdrawalDatesArgs(withdrawals.WithdrawalDates):
    id: UUID = Field(description="The withdrawal's id.")


@tools.read(policy=ANY_ROLE, mirrors=["list_withdrawals", "get_withdrawal"])
async def list_withdrawals(ctx: Context, args: WithdrawalQuery) -> Page[Withdrawal]:
    """Returns medicine withdrawals, the last recorded first. Filters: flock, medicine, status, and
    date_from and date_to, which they overlap."""
    return await withdrawals.page(ctx, args)


@tools.write(mirrors=["record_withdrawal"], holds=["unusual"])
async def record_withdrawal(ctx: Context, args: WithdrawalArgs) -> RecordedWithdrawal:
    """Withhold for good a flock's eggs of some days. Returns the orders that already took some:
    tell the user. For a medicine prefer cluckwork_record_treatment."""
    return await recalls.record_withdrawal(ctx, args.flock, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["correct_withdrawal"], destructive=True, holds=["unusual"])
async def correct_withdrawal(ctx: Context, args: WithdrawalDatesArgs) -> RecordedWithdrawal:
    """Change a withdrawal's days. Returns the eggs withheld and released, and who has any."""
    return await recalls.correct_withdrawal(ctx, args.id, args)


transition_tool(
    tools,
    KINDS["withdrawal"],
    """Void a mistaken withdrawal, which makes its eggs sellable. One that has ended needs nothing.
    Returns it.""",
    policy=ADMIN_ONLY,
    holds=["unusual"],
)


@tools.read(policy=ANY_ROLE, mirrors=["list_treatments", "get_treatment"])
async def list_treatments(ctx: Context, args: TreatmentQuery) -> Page[Treatment]:
    """Which vaccinations are due? Returns treatments, newest first. Filters: flock, kind, product,
    due, date_from, date_to. Products' names are in cluckwork_read_details."""
    return await treatments.page(ctx, args)


@tools.write(mirrors=["record_treatment"], holds=["unusual", "duplicate"])
async def record_treatment(ctx: Context, args: NewTreatment) -> recalls.RecordedTreatment:
    """Record a medicine or vaccination; waiting_days makes its withdrawal. Returns the orders that
    already took its eggs: tell the user."""
    return await recalls.record_treatment(ctx, args)
