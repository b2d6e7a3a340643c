from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.context import Context
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS
from cluckwork.production import report
from cluckwork.production.entries import recording
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.inputs import Correction, NewEntry
from cluckwork.production.entries.records import DailyEntry

tools = Tools("Daily entries", PRODUCTION_WRITE, ENTRIES_WRITE, toolsets=["production"])


class CorrectionArgs(Correction):
    id: UUID = Field(description="The entry's id.")


@tools.read(policy=ANY_ROLE, mirrors=["list_daily_entries", "get_daily_entry"])
async def list_daily_entries(ctx: Context, args: entries.EntryQuery) -> Page[DailyEntry]:
    """Returns daily entries, newest day first, with their counts, grades and version. Filters:
    flock, status, date_from, date_to. For totals, use cluckwork_read_production."""
    return await entries.page(ctx, args)


@tools.read(policy=ANY_ROLE, mirrors=["read_production"])
async def read_production(ctx: Context, args: report.ProductionQuery) -> report.Production:
    """Is a house laying less? Which houses are missing today? Returns eggs, hen-day rate (0.9 is
    90%), losses, deaths and missing entries: totals, the previous period's, and groups by group_by.
    Filters: flock, missing_only, date_from, date_to (default: the 7 days to today). Missing days do
    not lower the rate."""
    return await report.read(ctx, args)


# Destructive, because mode `replace` overwrites a draft.
@tools.write(mirrors=["record_daily_entry"], destructive=True)
async def record_daily_entry(ctx: Context, args: NewEntry) -> DailyEntry:
    """Record a flock's eggs and deaths for a day. Set submit unless the counts are unfinished;
    grades must then equal the total less losses. Give quantities in the unit that the user said.
    Returns the entry, each grade in that unit and in eggs. If the day has an entry and the user did
    not say that this is another collection, ask which mode is meant."""
    return await recording.record(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["correct_daily_entry"], destructive=True)
async def correct_daily_entry(ctx: Context, args: CorrectionArgs) -> DailyEntry:
    """Fix the given counts of a submitted entry; eggs that have left stock must stay. Returns the
    entry. Its id and version are in cluckwork_list_daily_entries."""
    return await recording.correct(ctx, args.id, args)


transition_tool(
    tools,
    KINDS["daily_entry"],
    """Submit a draft, which puts its eggs in stock, or delete it. A manager can void a submitted
    entry whose eggs are all still there. Returns the entry.""",
)
