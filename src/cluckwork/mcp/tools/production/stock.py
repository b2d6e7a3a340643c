from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import stock, tracing
from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    PRODUCTION_WRITE,
    SALES_FLOW,
)
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import AnyCase, Ref
from cluckwork.core.messages import msg
from cluckwork.core.paging import Page, PageQuery
from cluckwork.mcp.registry import Tools, Variant
from cluckwork.production import movements
from cluckwork.production.stock import changing, levels, lots, purchases

tools = Tools("Stock", ANY_ROLE, FARM_MANAGE, toolsets=["production"])


class MovementsArgs(PageQuery):
    kind: Annotated[Literal["flock", "egg_lot"], AnyCase] = Field(
        description="`flock` or `egg_lot`."
    )
    id: Ref = Field(description="Its id, or a flock's name.")


class StockMovementArgs(changing.NewStockMovement):
    lot: UUID = Field(description="The lot's id, from cluckwork_list_egg_lots.")


@tools.read(mirrors=["read_stock"])
async def read_stock(ctx: Context, args: levels.StockQuery) -> stock.StockOnOffer:
    """What can we sell? What is near its date? Returns single eggs by grade: available (also in
    unit), near_date, expired, withheld, on drafts; and the ungraded."""
    return await stock.read(ctx, args)


@tools.read(mirrors=["list_egg_lots", "get_egg_lot"])
async def list_egg_lots(ctx: Context, args: lots.LotQuery) -> Page[lots.EggLot]:
    """Returns egg lots, oldest first, with eggs left. Filters: flock, grade, status, date_from and
    date_to laid."""
    return await lots.page(ctx, args)


@tools.read(
    variants=[
        Variant({"kind": "flock"}, ANY_ROLE, "list_bird_movements"),
        Variant({"kind": "egg_lot"}, ANY_ROLE, "list_stock_movements"),
    ]
)
async def list_movements(ctx: Context, args: MovementsArgs) -> Page[movements.Movement]:
    """Returns a flock's culls, sales and adjustments, or a lot's changes in eggs, newest first."""
    if args.kind == "flock":
        return await movements.of_flock(ctx, args.id, args)
    if not isinstance(args.id, UUID):
        raise Invalid("invalid_input", msg("id: a lot has no name. See cluckwork_list_egg_lots."))
    return await movements.of_lot(ctx, args.id, args)


@tools.read(policy=SALES_FLOW, mirrors=["trace_eggs"])
async def trace_eggs(ctx: Context, args: tracing.TraceQuery) -> tracing.Trace:
    """For a recall. Returns every order that ever drew a flock's or lot's eggs, voided ones
    marked, or an order's lots, flocks and suppliers. date_from and date_to are days laid. Mention
    any unknown_flock_eggs."""
    return await tracing.trace(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["add_egg_lot"], holds=["unusual", "duplicate"])
async def add_egg_lot(ctx: Context, args: purchases.NewEggLot) -> lots.ChangedLot:
    """Put opening stock on sale. Returns the lot. Not for the day's laying; eggs bought at a cost
    go in cluckwork_record_expense."""
    return await purchases.create(ctx, args)


@tools.write(policy=ADMIN_ONLY, mirrors=["record_stock_movement"], holds=["unusual", "duplicate"])
async def record_stock_movement(ctx: Context, args: StockMovementArgs) -> lots.ChangedLot:
    """Like cluckwork_record_stock_change, for one known lot. Returns it."""
    return await changing.move_eggs(ctx, args.lot, args)


@tools.write(
    policy=PRODUCTION_WRITE,
    scope=ENTRIES_WRITE,
    variants=[
        Variant({"kind": "breakage"}, PRODUCTION_WRITE, "record_stock_loss"),
        Variant({"kind": "own_use"}, PRODUCTION_WRITE, "record_stock_loss"),
        Variant({"kind": "disposal"}, ADMIN_ONLY, "record_stock_change", FARM_MANAGE),
        Variant({"kind": "recount"}, ADMIN_ONLY, "record_stock_change", FARM_MANAGE),
    ],
    holds=["unusual", "duplicate"],
)
async def record_stock_change(
    ctx: Context, args: changing.NewStockChange
) -> changing.RecordedChange:
    """Take broken, used or dumped eggs out of a grade, set it to a count, or dump all that is
    withheld or expired. Returns the change and the stock."""
    return await changing.record(ctx, args)
