from cluckwork.commerce.tax_rates import TaxRateFields, tax_rates
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.mcp.factories import list_tool, save_tool
from cluckwork.mcp.registry import Tools

tools = Tools("Tax", ADMIN_ONLY, FARM_MANAGE, toolsets=["setup"])

list_tool(tools, tax_rates, "Returns the tax rates. Filters: search, status.", policy=ANY_ROLE)

save_tool(
    tools,
    tax_rates,
    TaxRateFields,
    """Add or change tax rates, then give products theirs with cluckwork_save_products. Returns
    each one's id and outcome. Orders already taken keep their rates.""",
)
