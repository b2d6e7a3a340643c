from cluckwork.commerce.customers import (
    CustomerFields,
    CustomerName,
    CustomerQuery,
    customers,
    list_names,
)
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import get_tool, save_tool, transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS

tools = Tools("Customers", SALES_FLOW, SALES_WRITE, toolsets=["sales"])


@tools.read(mirrors=["list_customers"])
async def list_customers(ctx: Context, args: CustomerQuery) -> Page[CustomerName]:
    """Returns customers' ids and names. Filters: search, status, phone, route. Other tools take a
    name directly."""
    return await list_names(ctx, args)


get_tool(
    tools,
    customers,
    """Returns a customer's terms, credit limit and version. For a phone or notes use
    cluckwork_read_details.""",
)

save_tool(
    tools,
    customers,
    CustomerFields,
    """Add or update customers. Returns each outcome. For a second of the same name, use match_on
    `none`.""",
)

transition_tool(
    tools,
    KINDS["customer"],
    """Archive a customer (who can then pay but not order), reactivate one, or delete one never
    used. Returns it.""",
)
