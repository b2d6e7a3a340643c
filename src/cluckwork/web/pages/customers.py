"""Customers, their statements, and the names that the customer picker suggests."""

from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from fastapi import Query, Response
from fastapi.responses import JSONResponse

from cluckwork.commerce import merging
from cluckwork.commerce.customers import (
    Customer,
    CustomerPatch,
    CustomerQuery,
    NewCustomer,
    customers,
    list_names,
)
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import takings
from cluckwork.commerce.receivables import aging, open_invoices, statement
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.core.named import NameQuery
from cluckwork.web.choices import PAGE_ROWS, long_page, picked_customer
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import reading
from cluckwork.web.pages.tax import rates_in_use
from cluckwork.web.routing import Ctx, page_router

STATEMENT_DAYS = 90

router = page_router()
confirmations(merged=msg("Merged."))


@router.get("/customers/names", dependencies=reading(SALES_FLOW))
async def suggest_customers(ctx: Ctx, query: Annotated[NameQuery, Query()]) -> Response:
    return JSONResponse([each.name for each in (await list_names(ctx, query)).items])


@router.get("/customers/{id}/statement", dependencies=reading(SALES_ACCESS))
async def statement_page(form: RequestForm, id: UUID) -> Response:
    customer, today = await customers.get(form.ctx, id), form.ctx.farm.today()
    form.prefill(date_from=today - timedelta(STATEMENT_DAYS), date_to=today)

    async def read(cursor: str | None) -> statement.Statement:
        query = form.read(statement.StatementQuery, limit=PAGE_ROWS, cursor=cursor)
        return await statement.read(form.ctx, id, query)

    page = unpaid = None
    with form.keeping_refusal():
        page = await long_page(read, form.typed.get("cursor"))
        unpaid = await open_invoices.read(form.ctx, customer.id, page.date_to)
    return form.show("customer/statement.html", customer=customer, page=page, unpaid=unpaid)


@form_page(router, "/customers/{id}/merge", ADMIN_ONLY, SALES_WRITE)
async def merge_customers(form: RequestForm, id: UUID) -> Response:
    customer, picked = await customers.get(form.ctx, id), await picked_customer(form)
    if form.sent:
        with form.keeping_refusal():
            pair = form.read(merging.Merge, keep=id, merge=picked.get("customer"))
            return done(f"/customers/{(await merging.merge(form.write_ctx, pair)).id}", "merged")
    return form.show("customer/merge.html", customer=customer)


async def _account(form: Form, customer: Customer) -> dict[str, Any]:
    ctx, id = form.ctx, customer.id
    values: dict[str, Any] = {
        "orders": await orders.page(ctx, orders.OrderQuery(customer=id, limit=5))
    }
    if ctx.caller.may(SALES_ACCESS):
        values |= {
            "owed": (await aging.read(ctx, aging.AgingQuery(customer=id))).totals,
            "open": await orders.page(ctx, orders.OrderQuery(customer=id, unpaid=True, limit=10)),
            "payments": await takings.page(ctx, takings.PaymentQuery(customer=id, limit=5)),
        }
    return values


add_named_pages(
    router,
    customers,
    NewCustomer,
    CustomerPatch,
    SALES_FLOW,
    query=CustomerQuery,
    for_form=rates_in_use,
    for_record=_account,
)
