from cluckwork.commerce.tax_rates import TaxRateFields, tax_rates
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, SALES_ACCESS
from cluckwork.core.context import Context
from cluckwork.core.inputs import Dates
from cluckwork.costs import tax_summary
from cluckwork.mcp.factories import list_tool, save_tool
from cluckwork.mcp.registry import Tools

tools = Tools("Tax", ADMIN_ONLY, FARM_MANAGE, toolsets=["setup"])

list_tool(tools, tax_rates, "Returns the tax rates. Filters: search, status.", policy=ANY_ROLE)

save_tool(
    tools,
    tax_rates,
    TaxRateFields,
    """Add or change tax rates; cluckwork_save_products gives products theirs. Returns each
    outcome.""",
)


@tools.read(policy=SALES_ACCESS, mirrors=["read_tax_summary"], toolsets=["sales", "costs"])
async def read_tax_summary(ctx: Context, args: Dates) -> tax_summary.TaxSummary:
    """What tax do I owe? Returns net and tax by rate for date_from to date_to (default this month
    so far): sales less credit notes, then purchases and tax_due (null without costs:read)."""
    return await tax_summary.read(ctx, args)
