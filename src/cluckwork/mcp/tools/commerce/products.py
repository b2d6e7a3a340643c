from cluckwork.commerce.products import ProductFields, products
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.mcp.factories import list_tool, save_tool, transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS

tools = Tools("Products", ADMIN_ONLY, FARM_MANAGE, toolsets=["setup"])

list_tool(
    tools,
    products,
    """The price list. Returns products with price, grade and unit. Filters: search, status.""",
    policy=ANY_ROLE,
    toolsets=["sales", "setup"],
)

save_tool(
    tools,
    products,
    ProductFields,
    """Add or change products. Returns each outcome. A price starts today; for another day or one
    customer use cluckwork_save_prices.""",
)

transition_tool(
    tools,
    KINDS["product"],
    """Archive, reactivate or delete an unsold product. Returns it.""",
)
