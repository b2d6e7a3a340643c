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
    """Returns flocks (houses) by name, each with its live birds and current medicine withdrawals.
    Filters: search, status. For their laying, use cluckwork_read_production.""",
    policy=ANY_ROLE,
    query=FlockQuery,
)

save_tool(
    tools,
    flocks,
    FlockFields,
    """Add or edit flocks, all or nothing. A new one needs a name or house, placement_date and
    initial_count; for new birds in a used house, give house and no name. Returns each one's id and
    outcome. To change the number of live birds, use cluckwork_record_bird_movement.""",
)

transition_tool(
    tools,
    KINDS["flock"],
    """Mark a flock depleted (its birds have left), archive it, make it active again, or delete one
    with no records. Returns the flock. Its last day becomes today: set an earlier depleted_on with
    cluckwork_save_flocks.""",
)


@tools.write(mirrors=["record_bird_movement"], holds=["unusual", "duplicate"])
async def record_bird_movement(ctx: Context, args: BirdMovementArgs) -> Flock:
    """Record birds culled, or adjust a flock's count up or down. Returns the flock with its live
    birds. Deaths belong in cluckwork_record_daily_entry, and birds sold for money in
    cluckwork_record_sale, on a line with their flock."""
    return await birds.move_birds(ctx, args.flock, args)
