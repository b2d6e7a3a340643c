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
    """Add egg grades, or rename one by its id, all or nothing. Returns each one's id and outcome.
    cluckwork_get_farm lists the grades.""",
)

transition_tool(
    tools,
    KINDS["grade"],
    "Archive a grade, make one active again, or delete one never used. Returns the grade.",
)

save_tool(
    tools,
    units,
    UnitFields,
    """Add units in which eggs are counted and sold, or change how many eggs one holds, all or
    nothing. Returns each one's id and outcome. cluckwork_get_farm lists the units.""",
)

transition_tool(
    tools,
    KINDS["unit"],
    "Archive a unit, make one active again, or delete one that no product uses. Returns the unit.",
)
