from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    COSTS_WRITE,
    ENTRIES_WRITE,
    PRODUCTION_WRITE,
)
from cluckwork.core.context import Context
from cluckwork.costs import store_report
from cluckwork.mcp.factories import save_tool
from cluckwork.mcp.registry import Tools
from cluckwork.production.supplies import using
from cluckwork.production.supplies.catalogue import SupplyFields, supplies
from cluckwork.production.supplies.records import SupplyUse

tools = Tools("Supplies", ANY_ROLE, toolsets=["production", "costs"])
setup = Tools("Supplies", ADMIN_ONLY, COSTS_WRITE, toolsets=["costs"])

save_tool(
    setup,
    supplies,
    SupplyFields,
    """Add or change supplies, such as a feed in kg with a pack `bag` of size 50. Returns each
    outcome.""",
)


@tools.read(mirrors=["read_supplies"])
async def read_supplies(ctx: Context, args: store_report.StoreQuery) -> store_report.Store:
    """How many days of feed are left? Returns each supply's units, quantity on hand, daily use
    and days left. Filter: supply, which adds its latest uses."""
    return await store_report.read(ctx, args)


@tools.write(
    policy=PRODUCTION_WRITE,
    scope=ENTRIES_WRITE,
    mirrors=["record_supply_use"],
    holds=["unusual", "duplicate"],
)
async def record_supply_use(ctx: Context, args: using.NewUse) -> SupplyUse:
    """Record feed, packaging or medicine used, unless a daily entry has it. Returns the use."""
    return await using.record(ctx, args)
