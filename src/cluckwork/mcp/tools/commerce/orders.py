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
    """Returns orders, newest first, with lines, total and outstanding. Filters: order, customer,
    status, unpaid, date_from, date_to. For totals use cluckwork_read_sales_summary."""
    return await records.page(ctx, args)


@tools.write(mirrors=["create_sales_order"], holds=["duplicate", "unusual"])
async def record_sale(ctx: Context, args: SaleArgs) -> Sale:
    """Sell in one step: price the lines, draw the eggs, take any payment. Or keep a draft. Returns
    the order and what the customer now owes. dry_run asks if a credit limit or discount allows
    it."""
    return await selling.record_sale(ctx, args)


@tools.write(
    policy=ADMIN_ONLY, mirrors=["correct_sales_order"], destructive=True, holds=["unusual"]
)
async def correct_sale(ctx: Context, args: CorrectionArgs) -> Sale:
    """Fix a confirmed order's prices, discount, customer or due date, keeping its number and
    payments. Returns it. For a wrong quantity or date, void and re-enter it."""
    return await correcting.correct(ctx, args.id, args)


@tools.read(policy=SALES_ACCESS, mirrors=["read_sales_summary"], view=reports.sales)
async def read_sales_summary(ctx: Context, args: summary.SummaryQuery) -> summary.SalesSummary:
    """Returns sales without tax for date_from to date_to (default this month), against the period
    before, by group_by. Give customer for what one bought. Who has stopped ordering? Use
    stopped_only (default: for 30 days)."""
    return await summary.read(ctx, args)


update_tool(
    tools,
    "update_sales_order",
    """Edit a draft order, using its version. Returns it. For a confirmed one use
    cluckwork_correct_sale.""",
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
    """Confirm, cancel or delete a draft order, or void a confirmed one that was a mistake (staff:
    their own, for 30 minutes). Returns it.""",
    holds=["duplicate", "unusual"],
)
