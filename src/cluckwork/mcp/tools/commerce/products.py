from cluckwork.commerce.products import ProductFields, products
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.mcp.factories import list_tool, save_tool, transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS

tools = Tools("Products", ADMIN_ONLY, FARM_MANAGE, toolsets=["setup"])

list_tool(
    tools,
    products,
    """The price list. Returns products by name, each with its price, grade, unit and eggs per
    unit. Filters: search, status. Sell them with cluckwork_record_sale.""",
    policy=ANY_ROLE,
    toolsets=["sales", "setup"],
)

save_tool(
    tools,
    products,
    ProductFields,
    """Add products or change their prices, all or nothing. Returns each one's id and outcome.
    A price starts today; for another day or one customer use cluckwork_save_prices.""",
)

transition_tool(
    tools,
    KINDS["product"],
    "Archive a product, make one active again, or delete one never sold. Returns the product.",
)
