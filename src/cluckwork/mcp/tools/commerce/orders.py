from pydantic import Field

from cluckwork.commerce.orders import records
from cluckwork.commerce.receivables import summary
from cluckwork.commerce.sales import correcting, drafts, selling
from cluckwork.commerce.sales.confirming import Sale
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.context import Context
from cluckwork.core.inputs import Ref
from cluckwork.core.paging import Page
from cluckwork.mcp.factories import transition_tool, update_tool
from cluckwork.mcp.registry import Tools
from cluckwork.mcp.views import reports
from cluckwork.oversight.kinds import KINDS

tools = Tools("Orders", SALES_FLOW, SALES_WRITE, toolsets=["sales"])


class SaleArgs(selling.NewSale):
    confirm: bool = Field(True, description="False holds it as a draft, which reserves no eggs.")


class CorrectionArgs(correcting.Correction):
    id: Ref = Field(description="The order's id or number.")


@tools.read(mirrors=["list_sales_orders", "get_sales_order"])
async def list_sales_orders(ctx: Context, args: records.OrderQuery) -> Page[records.Order]:
    """Returns orders, newest first, with their lines, total and what is outstanding (null for
    workers, and unless confirmed). Filters: order, customer, status, unpaid (not for workers),
    date_from, date_to. For totals use cluckwork_read_sales_summary."""
    return await records.page(ctx, args)


@tools.write(mirrors=["create_sales_order"], holds=["duplicate", "unusual"])
async def record_sale(ctx: Context, args: SaleArgs) -> Sale:
    """Sell in one step: price the lines, draw the eggs and take any payment. Or hold a draft for a
    later day. Returns the order and, except to workers, what the customer now owes, their credit
    left and any limit exceeded. To ask whether a customer can take more on credit or at a discount,
    use dry_run (with any discount_reason). Product names are in cluckwork_list_products."""
    return await selling.record_sale(ctx, args)


@tools.write(
    policy=ADMIN_ONLY, mirrors=["correct_sales_order"], destructive=True, holds=["unusual"]
)
async def correct_sale(ctx: Context, args: CorrectionArgs) -> Sale:
    """Fix a confirmed order's prices, discount, customer or due date. It keeps its number, eggs and
    payments; money above the new total becomes credit. Returns the order. For a wrong quantity or
    date, void it and record it again."""
    return await correcting.correct(ctx, args.id, args)


@tools.read(policy=SALES_ACCESS, mirrors=["read_sales_summary"], view=reports.sales)
async def read_sales_summary(ctx: Context, args: summary.SummaryQuery) -> summary.SalesSummary:
    """How are sales, against the period before? Returns totals without tax for date_from to date_to
    (default this month so far), the previous period's (for December, all of November), the change,
    and groups by group_by. Give customer for what one bought. Who has stopped ordering? Use
    stopped_only (default: silent for 30 days); each has a last order date."""
    return await summary.read(ctx, args)


update_tool(
    tools,
    "update_sales_order",
    """Edit a draft order, using its version from cluckwork_list_sales_orders. Returns the order.
    For a confirmed one use cluckwork_correct_sale.""",
    drafts.update,
    drafts.DraftPatch,
    records.Order,
    clearable=["due_date", "discount_reason", "discount_note", "note"],
    target="Its id or number.",
    holds=["unusual"],
)

transition_tool(
    tools,
    KINDS["sales_order"],
    """Confirm a draft order (draws its eggs; takes order_date, a discount reason and a payment),
    cancel or delete a draft, or void a confirmed order that was a mistake (with its credit notes;
    staff only their own of the last 30 minutes).
    Returns the order.""",
    holds=["duplicate", "unusual"],
)
