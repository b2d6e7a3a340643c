from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.context import Context
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.mcp.views import reports
from cluckwork.oversight.kinds import KINDS
from cluckwork.production import report
from cluckwork.production.entries import correcting, grading, recording
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.inputs import Correction, NewEntry
from cluckwork.production.entries.records import DailyEntry

tools = Tools("Daily entries", PRODUCTION_WRITE, ENTRIES_WRITE, toolsets=["production"])


class CorrectionArgs(Correction):
    id: UUID = Field(description="The entry's id.")


@tools.read(policy=ANY_ROLE, mirrors=["list_daily_entries", "get_daily_entry"])
async def list_daily_entries(ctx: Context, args: entries.EntryQuery) -> Page[DailyEntry]:
    """Returns daily entries, newest first. Filters: flock, status, date_from, date_to. For totals
    use cluckwork_read_production."""
    return await entries.page(ctx, args)


@tools.read(policy=ANY_ROLE, mirrors=["read_production"], view=reports.production)
async def read_production(ctx: Context, args: report.ProductionQuery) -> report.Production:
    """Returns eggs, hen-day rate (0.9 is 90%), losses, deaths, feed, water and missing entries,
    against the period before. group_by `age_week` sets a flock against its breed and its house's
    last flock. Filters: flock, missing_only, date_from, date_to (default 7 days)."""
    return await report.read(ctx, args)


# Destructive, because mode `replace` overwrites a draft.
@tools.write(mirrors=["record_daily_entry"], destructive=True, holds=["unusual", "duplicate"])
async def record_daily_entry(ctx: Context, args: NewEntry) -> DailyEntry:
    """Record a flock's eggs, deaths, feed and water for a day. Set submit unless unfinished. Keep
    the user's units; eggs with no grade are ungraded. Returns the entry. Mode `add` adds more eggs
    or deaths to a day's entry."""
    return await recording.record(ctx, args)


@tools.write(mirrors=["record_grading"], holds=["unusual", "duplicate"])
async def record_grading(ctx: Context, args: grading.NewGrading) -> grading.Grading:
    """Grade a flock's ungraded eggs, which can then be sold. Returns each laying day's grades and
    what is still ungraded. To undo one, correct the entry."""
    return await grading.record(ctx, args)


@tools.write(mirrors=["correct_daily_entry"], destructive=True, holds=["unusual"])
async def correct_daily_entry(ctx: Context, args: CorrectionArgs) -> DailyEntry:
    """Fix counts of a submitted entry (a worker: their own of today or yesterday). Returns it. For
    id and version see cluckwork_list_daily_entries."""
    return await correcting.correct(ctx, args.id, args)


transition_tool(
    tools,
    KINDS["daily_entry"],
    """Submit or delete a draft entry, or void a submitted one. Returns it.""",
    holds=["unusual"],
)
