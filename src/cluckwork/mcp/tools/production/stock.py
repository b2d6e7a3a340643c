from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, SALES_FLOW
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Ref
from cluckwork.core.paging import Page, PageQuery
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.production import movements
from cluckwork.production.stock import levels, lots, tracing

tools = Tools("Stock", ANY_ROLE, FARM_MANAGE, toolsets=["production"])


class MovementsArgs(PageQuery):
    kind: Annotated[Literal["flock", "egg_lot"], AnyCase] = Field(
        description="`flock` or `egg_lot`."
    )
    id: Ref = Field(description="Its id, or a flock's name.")


class StockMovementArgs(movements.NewStockMovement):
    lot: UUID = Field(description="The lot's id, from cluckwork_list_egg_lots.")


@tools.read(mirrors=["read_stock"])
async def read_stock(ctx: Context, args: levels.StockQuery) -> Page[levels.GradeStock]:
    """What can we sell? Returns the farm's stock by grade, in single eggs: available, withheld for
    medicine, on draft orders and on draft entries, and the oldest sellable lot's age. Give unit to
    have what is available in trays or the like too. Drafts neither add to it nor reserve it."""
    return await levels.read(ctx, args)


@tools.read(mirrors=["list_egg_lots", "get_egg_lot"])
async def list_egg_lots(ctx: Context, args: lots.LotQuery) -> Page[lots.EggLot]:
    """Returns egg lots, oldest first as they are sold, with the single eggs left in each. Filters:
    flock, grade, status, and date_from and date_to laid. For totals, use cluckwork_read_stock."""
    return await lots.page(ctx, args)


@tools.read(
    variants=[
        Variant({"kind": "flock"}, ANY_ROLE, "list_bird_movements"),
        Variant({"kind": "egg_lot"}, ANY_ROLE, "list_stock_movements"),
    ]
)
async def list_movements(ctx: Context, args: MovementsArgs) -> Page[movements.Movement]:
    """Returns a flock's culls and adjustments in birds, or every change to a lot in single eggs,
    newest first."""
    if args.kind == "flock":
        return await movements.of_flock(ctx, args.id, args)
    if not isinstance(args.id, UUID):
        raise Invalid("invalid_input", "id: a lot has no name. See cluckwork_list_egg_lots.")
    return await movements.of_lot(ctx, args.id, args)


@tools.read(policy=SALES_FLOW, mirrors=["trace_eggs"])
async def trace_eggs(ctx: Context, args: tracing.TraceQuery) -> tracing.Trace:
    """For a recall or a complaint. Returns the orders and customers that received a flock's eggs,
    or the lots and flocks that an order's came from, with totals in single eggs. Give flock or
    order; date_from and date_to are the days laid."""
    return await tracing.trace(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["add_egg_lot"])
async def add_egg_lot(ctx: Context, args: lots.NewEggLot) -> lots.ChangedLot:
    """Put opening stock or bought-in eggs on sale. Returns the new lot, in eggs and in the unit
    given. The farm's own laying belongs in cluckwork_record_daily_entry."""
    return await lots.create(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["record_stock_movement"])
async def record_stock_movement(ctx: Context, args: StockMovementArgs) -> lots.ChangedLot:
    """Take broken, used or disposed-of eggs out of a lot, or set it to what a recount found.
    Returns the lot with the change and what is left, in single eggs."""
    return await movements.move_eggs(ctx, args.lot, args)
