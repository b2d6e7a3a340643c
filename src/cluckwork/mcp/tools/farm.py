from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, OWNER_ONLY
from cluckwork.core.context import Context
from cluckwork.core.inputs import Input
from cluckwork.identity import farms
from cluckwork.mcp.factories import update_tool
from cluckwork.mcp.registry import EVERY_TOOLSET, Tools
from cluckwork.mcp.views import today as today_view
from cluckwork.oversight import today
from cluckwork.oversight.closed_periods import ClosedPeriod, Closing, close
from cluckwork.oversight.farm import Overview, overview

tools = Tools("Farm", write_scope=FARM_MANAGE, toolsets=EVERY_TOOLSET)


@tools.read(
    policy=ANY_ROLE, mirrors=["get_farm", "list_grades", "get_grade", "list_units", "get_unit"]
)
async def get_farm(ctx: Context, args: Input) -> Overview:
    """Start here. Returns today's date at the farm, its currency, settings, grades and units, and
    the user's role and scopes."""
    return await overview(ctx)


update_tool(
    tools,
    "update_farm",
    """Change the farm's settings, using its version. Returns them.""",
    farms.update,
    farms.FarmPatch,
    farms.FarmSettings,
    clearable=["max_discount_percent", "address", "tax_number", "how_to_pay"],
    policy=OWNER_ONLY,
    toolsets=["setup"],
)


@tools.write(
    policy=ADMIN_ONLY, mirrors=["close_books"], toolsets=["sales", "costs"], destructive=True
)
async def close_books(ctx: Context, args: Closing) -> ClosedPeriod:
    """Month end: no money dated up to this day can then change. Only an owner reopens. Returns the
    date."""
    return await close(ctx, args)


@tools.read(policy=ANY_ROLE, mirrors=["read_today"], view=today_view.panel)
async def read_today(ctx: Context, args: Input) -> today.Briefing:
    """What needs me today? Returns it for the user's role, urgent first: entries, deliveries,
    debts, bills, feed, flocks, old eggs, the bank."""
    return await today.read(ctx)
