from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.context import Context
from cluckwork.costs.expenses import recording, records
from cluckwork.costs.profit import report
from cluckwork.costs.supplier_payments import paying
from cluckwork.costs.suppliers import SupplierFields, suppliers
from cluckwork.mcp.factories import list_tool, save_tool
from cluckwork.mcp.registry import Tools
from cluckwork.mcp.views.profit import profit

tools = Tools("Expenses", ADMIN_ONLY, COSTS_WRITE, COSTS_READ, toolsets=["costs"])

list_tool(tools, suppliers, "Returns suppliers, with what each is owed. Filters: search, status.")

save_tool(tools, suppliers, SupplierFields, """Add or change suppliers. Returns each outcome.""")


@tools.write(mirrors=["record_expense"], holds=["unusual", "duplicate"])
async def record_expense(ctx: Context, args: recording.NewExpense) -> records.Expense:
    """Record money spent or a bill, with any supplies or eggs bought. Categories start as Feed,
    Birds, Health, Packaging, Wages, Transport, Utilities, Repairs, Other. Returns the expense."""
    return await recording.record(ctx, args)


@tools.read(mirrors=["list_expenses", "get_expense"])
async def list_expenses(ctx: Context, args: records.ExpenseQuery) -> records.Expenses:
    """Which bills are due? Returns expenses, newest first, with totals for the whole filter.
    Filters: unpaid, due_by, category, supplier, flock, date_from, date_to."""
    return await records.page(ctx, args)


@tools.write(mirrors=["pay_supplier"], holds=["unusual", "duplicate"])
async def pay_supplier(ctx: Context, args: paying.NewSupplierPayment) -> paying.PaidSupplier:
    """Pay a supplier's bills, earliest due first, or one bill. Returns what is still owed."""
    return await paying.pay(ctx, args)


@tools.read(mirrors=["read_profit"], view=profit)
async def read_profit(ctx: Context, args: report.ProfitQuery) -> report.Profit:
    """Did we make money? Returns sales, costs, profit and cost per dozen and tray, against the
    period before. Filters: date_from, date_to (default this month), group_by."""
    return await report.read(ctx, args)
