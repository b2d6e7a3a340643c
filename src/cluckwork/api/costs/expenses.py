from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.costs.access import READING, WRITING
from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.paging import Page
from cluckwork.costs.categories import CategoryPatch, NewCategory, categories
from cluckwork.costs.expenses import recording, records
from cluckwork.costs.profit import report
from cluckwork.costs.supplier_payments import paying
from cluckwork.costs.supplier_payments import records as payments
from cluckwork.costs.suppliers import NewSupplier, SupplierPatch, suppliers

router = rest_router("Expenses")

add_named_routes(router, suppliers, NewSupplier, SupplierPatch, writers=ADMIN_ONLY)
add_named_routes(router, categories, NewCategory, CategoryPatch, writers=ADMIN_ONLY)


@router.post("/expenses", status_code=201, dependencies=WRITING)
async def record_expense(ctx: WriteCtx, data: recording.NewExpense) -> records.Expense:
    """Record an expense that was paid at once, or a bill, with any supplies or eggs it bought."""
    return await recording.record(ctx, data)


@router.get("/expenses", dependencies=READING)
async def list_expenses(
    ctx: Ctx, query: Annotated[records.ExpenseQuery, Query()]
) -> records.Expenses:
    """List expenses, newest first, or open bills by due date, with totals for the whole filter."""
    return await records.page(ctx, query)


@router.get("/expenses/{id}", dependencies=READING)
async def get_expense(ctx: Ctx, id: UUID) -> records.Expense:
    """Read one expense."""
    return await records.get(ctx, id)


@router.post("/supplier-payments", status_code=201, dependencies=WRITING)
async def pay_supplier(ctx: WriteCtx, data: paying.NewSupplierPayment) -> paying.PaidSupplier:
    """Pay one bill, or a supplier's open bills, earliest due first."""
    return await paying.pay(ctx, data)


@router.get("/supplier-payments", dependencies=READING)
async def list_supplier_payments(
    ctx: Ctx, query: Annotated[payments.PaymentQuery, Query()]
) -> Page[payments.SupplierPayment]:
    """List payments to suppliers, newest first."""
    return await payments.page(ctx, query)


@router.get("/supplier-payments/{id}", dependencies=READING)
async def get_supplier_payment(ctx: Ctx, id: UUID) -> payments.SupplierPayment:
    """Read one payment to a supplier."""
    return await payments.get(ctx, id)


@router.get("/reports/profit", dependencies=READING)
async def read_profit(ctx: Ctx, query: Annotated[report.ProfitQuery, Query()]) -> report.Profit:
    """Sales, costs and profit against the period before, by month, category or flock."""
    return await report.read(ctx, query)
