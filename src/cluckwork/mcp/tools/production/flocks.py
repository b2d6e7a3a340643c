from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Ref
from cluckwork.mcp.factories import list_tool, save_tool, transition_tool
from cluckwork.mcp.registry import Tools
from cluckwork.oversight.kinds import KINDS
from cluckwork.production import birds
from cluckwork.production.flocks import Flock, FlockFields, FlockQuery, flocks

tools = Tools("Flocks", ADMIN_ONLY, FARM_MANAGE, toolsets=["production"])


class BirdMovementArgs(birds.NewBirdMovement):
    flock: Ref = Field(description="Name or id.")


list_tool(
    tools,
    flocks,
    """Returns flocks with live birds and current withdrawals. Filters: search, status.""",
    policy=ANY_ROLE,
    query=FlockQuery,
)

save_tool(
    tools,
    flocks,
    FlockFields,
    """Add or edit flocks. A new one needs a name or house, placement_date and initial_count; for
    new birds in a used house give house only. Returns each outcome.""",
)

transition_tool(
    tools,
    KINDS["flock"],
    """Mark a flock depleted as of today, archive it, reactivate it, or delete one with no records.
    Returns it.""",
)


@tools.write(mirrors=["record_bird_movement"], holds=["unusual", "duplicate"])
async def record_bird_movement(ctx: Context, args: BirdMovementArgs) -> Flock:
    """Record a cull, or adjust a flock's count. Returns the flock. Deaths go in the daily entry,
    and birds sold on a sale's line with their flock."""
    return await birds.move_birds(ctx, args.flock, args)
