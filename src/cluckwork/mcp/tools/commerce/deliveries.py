from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from cluckwork.commerce.deliveries import delivering, records, rounds, standing
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Input, Text, Version
from cluckwork.core.paging import Page
from cluckwork.mcp.factories.editing import changes_in
from cluckwork.mcp.registry import Tools

tools = Tools("Deliveries", SALES_FLOW, SALES_WRITE, toolsets=["sales"])


# To keep the list of tools short, what is seldom needed is left to routes and pages.
class Item(standing.StandingItem):
    note: SkipJsonSchema[Text | None] = None
    clear: list[Literal["date_to"]] = Field([], description="`date_to`")

    def as_changes(self) -> standing.StandingItem:
        given: dict[str, Any] = changes_in(self, standing.StandingItem) | {"version": self.version}
        return standing.StandingItem.model_construct(**given)


class ListArgs(records.StandingQuery):
    status: SkipJsonSchema[records.Status | None] = None


class DeliveryArgs(delivering.NewDelivery):
    version: SkipJsonSchema[Version | None] = None


class SaveArgs(Input):
    items: list[Item] = Field(min_length=1, max_length=standing.MAX_BATCH, description="To save.")


@tools.read(mirrors=["list_standing_orders", "get_standing_order"])
async def list_standing_orders(ctx: Context, args: ListArgs) -> Page[records.ScheduledOrder]:
    """Returns repeating orders and their drafts, by customer."""
    return await records.page(ctx, args)


@tools.write(
    mirrors=["create_standing_order", "update_standing_order"],
    destructive=True,
    holds=["duplicate", "unusual"],
)
async def save_standing_orders(ctx: Context, args: SaveArgs) -> standing.SavedStandingOrders:
    """Add a repeating order (customer, lines, weekdays), or change, skip or pause one by id or
    customer. Drafts are made 7 days ahead. Returns them."""
    items = [item.as_changes() for item in args.items]
    return await standing.save(ctx, standing.StandingItems.model_construct(items=items))


@tools.read(mirrors=["read_deliveries"])
async def read_deliveries(ctx: Context, args: rounds.RoundQuery) -> rounds.Round:
    """Returns a day's drafts in stop order, totals to load, shortages and crates held. Filters:
    date, route, customer, late."""
    return await rounds.read(ctx, args)


@tools.write(mirrors=["record_delivery"], holds=["duplicate", "unusual"])
async def record_delivery(ctx: Context, args: DeliveryArgs) -> delivering.Delivery:
    """Confirm a draft with what was handed over, money collected (workers too; a surplus becomes
    credit) and crates. Returns the order."""
    return await delivering.record(ctx, args)
