from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE
from cluckwork.mcp.factories import save_tool, transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS
from cluckwork.production.grades import GradeFields, grades
from cluckwork.production.units import UnitFields, units

tools = Tools("Grades and units", ADMIN_ONLY, FARM_MANAGE, toolsets=["setup"])

save_tool(
    tools,
    grades,
    GradeFields,
    """Add egg grades, or rename one by id. Returns each outcome.""",
)

transition_tool(
    tools,
    KINDS["grade"],
    """Archive, reactivate or delete an unused grade. Returns it.""",
)

save_tool(
    tools,
    units,
    UnitFields,
    """Add units for eggs, or change how many one holds. Returns each outcome.""",
)

transition_tool(
    tools,
    KINDS["unit"],
    """Archive, reactivate or delete an unused unit. Returns it.""",
)
