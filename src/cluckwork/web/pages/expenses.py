"""Expenses, their categories, and profit."""

from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.core.messages import msg
from cluckwork.costs.categories import CategoryPatch, NewCategory, categories
from cluckwork.costs.expenses import recording, records
from cluckwork.costs.profit import report
from cluckwork.costs.supplier_payments import records as payments
from cluckwork.costs.suppliers import suppliers
from cluckwork.production.flocks import flocks
from cluckwork.production.grades import grades
from cluckwork.production.supplies.catalogue import supplies
from cluckwork.production.units import units
from cluckwork.web.charts import draw, profit
from cluckwork.web.choices import PAGE_ROWS, long_page, unarchived
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

CHARTED_MONTHS = 12
READING = reading(ADMIN_ONLY, COSTS_READ)

_LINE_FIELDS = ("supply", "quantity", "unit", "line_amount")

router = page_router()

confirmations(expense=msg("Expense recorded."))
add_named_pages(router, categories, NewCategory, CategoryPatch, ADMIN_ONLY)


async def _choices(form: Form, *offered: Any) -> dict[str, Any]:
    return {each.plural: await unarchived(form.ctx, each) for each in offered}


@router.get("/expenses", dependencies=READING)
async def expenses_page(form: RequestForm) -> Response:
    page = await form.find(records.page, records.ExpenseQuery)
    return form.show("expense/list.html", page=page, **await _choices(form, categories, suppliers))


@router.get("/expenses/{id}", dependencies=READING)
async def expense_page(form: RequestForm, id: UUID) -> Response:
    expense = await records.get(form.ctx, id)
    paid = await payments.page(form.ctx, payments.PaymentQuery(expense=id))
    return await show_record(form, "expense", expense, paid=paid)


@form_page(router, "/expenses/new", ADMIN_ONLY, COSTS_WRITE)
async def record_expense(form: RequestForm) -> Response:
    return await _expense_form(form, None)


@form_page(router, "/expenses/buy-supplies", ADMIN_ONLY, COSTS_WRITE)
async def buy_supplies(form: RequestForm) -> Response:
    return await _expense_form(form, "supplies")


@form_page(router, "/expenses/buy-eggs", ADMIN_ONLY, COSTS_WRITE)
async def buy_eggs(form: RequestForm) -> Response:
    return await _expense_form(form, "eggs")


async def _expense_form(form: Form, buying: Literal["supplies", "eggs"] | None) -> Response:
    rows = form.rows(*_LINE_FIELDS)
    blank = dict.fromkeys(_LINE_FIELDS, "")
    if form.typed.get("action") == "add_line":
        rows.append(blank)
    elif form.sent:
        with form.keeping_refusal():
            lines = [
                {name.removeprefix("line_"): text for name, text in form.filled(row).items()}
                for row in rows
            ]
            data = form.read(recording.NewExpense, lines=lines)
            expense = await recording.record(form.write_ctx, data)
            return done(f"/expenses/{expense.id}", "expense")
    bought = {None: (categories, flocks), "supplies": (supplies,), "eggs": (grades, units)}[buying]
    choices = await _choices(form, suppliers, money_accounts, tax_rates, *bought)
    return form.show("expense/form.html", buying=buying, lines=rows or [blank], **choices)


@router.get("/profit", dependencies=READING)
async def profit_page(form: RequestForm) -> Response:
    farm = form.ctx.farm
    form.prefill(date_from=farm.today().replace(day=1), date_to=farm.today())
    month_end = farm.today().replace(day=1) - timedelta(1)
    by_category = await form.find(
        report.read, report.ProfitQuery, group_by="category", limit=PAGE_ROWS
    )
    if by_category is None:
        return form.show("expense/profit.html", report=None, month_end=month_end)
    first, last = by_category.totals.date_from, by_category.totals.date_to
    asked = report.ProfitQuery(date_from=first, date_to=last, group_by="flock", limit=PAGE_ROWS)
    by_flock = await long_page(
        lambda cursor: report.read(form.ctx, asked.model_copy(update={"cursor": cursor}))
    )
    start = last.replace(day=1)
    for _ in range(CHARTED_MONTHS - 1):
        start = (start - timedelta(1)).replace(day=1)
    months = await report.read(
        form.ctx, report.ProfitQuery.model_construct(date_from=start, date_to=last)
    )
    chart = draw(farm, profit.by_month(farm, months.items))
    return form.show(
        "expense/profit.html",
        report=by_category,
        by_flock=by_flock,
        chart=chart,
        month_end=month_end,
    )
