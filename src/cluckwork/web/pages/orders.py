"""Orders: the list, an order as its invoice, and correcting a sale."""

from uuid import UUID

from fastapi import Response

from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import records as payments
from cluckwork.commerce.sales import correcting
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.core.paging import PageQuery
from cluckwork.web.choices import PAGE_ROWS, long_page, picked_customer
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

router = page_router()
confirmations(sale_corrected=msg("Sale corrected."))


@router.get("/orders", dependencies=reading(SALES_FLOW))
async def orders_page(form: RequestForm) -> Response:
    # A week of standing orders' drafts would otherwise stand before today's sales.
    unfiltered = form.typed.keys() <= {"done", "cursor"}
    given = {"date_to": form.ctx.farm.today()} if unfiltered else await picked_customer(form)
    page = await form.find(orders.page, orders.OrderQuery, **given)
    return form.show("sales_order/list.html", page=page, unfiltered=unfiltered)


@router.get("/orders/{id}", dependencies=reading(SALES_FLOW))
async def sales_order_page(form: RequestForm, id: UUID) -> Response:
    ctx = form.ctx
    order, applied = await orders.get(ctx, id), None
    if ctx.caller.may(SALES_ACCESS):
        applied = await long_page(
            lambda at: payments.list_for_order(ctx, id, PageQuery(limit=PAGE_ROWS, cursor=at))
        )
    customer = order.customer_id and await customers.get(ctx, order.customer_id)
    return await show_record(form, "sales_order", order, customer=customer, applied=applied)


@form_page(router, "/orders/{id}/correct", ADMIN_ONLY, SALES_WRITE)
async def correct_sales_order(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    stored = {
        number: (line.product_id, form.as_typed(line.unit_price))
        for number, line in enumerate(order.lines, 1)
        if line.product_id
    }
    form.prefill(
        version=order.version,
        customer_id=order.customer_id,
        due_date=order.due_date,
        discount_reason=order.discount_reason,
        discount_note=order.discount_note,
        **{f"price_{number}": price for number, (_, price) in stored.items()},
    )
    customer = await picked_customer(form)
    if form.sent:
        prices = [
            {"product": product_id, "line": number, "unit_price": typed}
            for number, (product_id, price) in stored.items()
            if (typed := form.typed.get(f"price_{number}")) and typed != price
        ]
        if customer.get("customer") == str(order.customer_id):
            customer = {}  # Unchanged, and they may have been archived since.
        with form.keeping_refusal():
            data = form.read(
                correcting.Correction, prices=prices, customer=customer.get("customer")
            )
            await correcting.correct(form.write_ctx, id, data)
            return done(f"/orders/{id}", "sale_corrected")
    return form.show("sales_order/correct.html", record=order)
