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
    """Returns customers' ids and names, by name. Filters: search, status, phone, route. Other tools
    take a name directly, so there is no need to look one up first."""
    return await list_names(ctx, args)


get_tool(
    tools,
    customers,
    """Returns one customer's payment terms, credit limit, status and version. Contact details and
    notes are only on the farm's web pages.""",
)

save_tool(
    tools,
    customers,
    CustomerFields,
    """Add or update customers, all or nothing. Returns each one's id and outcome. To add a second
    customer with the same name, use match_on `none`.""",
)

transition_tool(
    tools,
    KINDS["customer"],
    """Archive a customer, make one active again, or delete one never used (owner or manager).
    Returns the customer. An archived one can pay but not order.""",
)
