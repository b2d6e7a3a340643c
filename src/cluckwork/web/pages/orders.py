"""Orders: the list, an order as its invoice, and the form for a sale or a draft."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import records as payments
from cluckwork.commerce.products import products
from cluckwork.commerce.sales import drafts, selling
from cluckwork.core.access import SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.paging import PageQuery
from cluckwork.production.units import units
from cluckwork.web.choices import PAGE_ROWS, long_page, picked_customer, unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import moved, reading, show_record
from cluckwork.web.routing import page_router

_LINE = ("product", "quantity", "unit", "unit_price")

router = page_router()


@router.get("/orders", dependencies=reading(SALES_FLOW))
async def orders_page(form: RequestForm) -> Response:
    page = await form.find(orders.page, orders.OrderQuery, **await picked_customer(form))
    return form.show("sales_order/list.html", page=page)


@form_page(router, "/orders/new", SALES_FLOW, SALES_WRITE)
async def create_sales_order(form: RequestForm) -> Response:
    given, action, priced = await _given(form), form.typed.get("action"), None
    if form.sent and action != "add_line":
        with form.keeping_refusal():
            if action == "price":
                draft = form.read(selling.NewSale, **given, payment=None)
                priced = await selling.record_sale(form.ctx.attempting(dry_run=True), draft)
            else:
                data = form.read(selling.NewSale, **given, confirm=action == "confirm")
                sale = await selling.record_sale(form.write_ctx, data)
                return moved("sales_order", sale, sale.status)
    return await _show_form(form, form.rows(*_LINE), record=None, priced=priced)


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


@form_page(router, "/orders/{id}/edit", SALES_FLOW, SALES_WRITE)
async def update_sales_order(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    shown = drafts.DraftPatch.model_fields.keys() - {"customer", "lines"}
    form.prefill(customer_id=order.customer_id, **{name: getattr(order, name) for name in shown})
    given = await _given(form)
    if form.sent and form.typed.get("action") != "add_line":
        with form.keeping_refusal():
            await drafts.update(form.write_ctx, id, form.read(drafts.DraftPatch, **given))
            return done(f"/orders/{id}")
    stored = [(line.product_id, line.quantity, line.unit, line.unit_price) for line in order.lines]
    rows = [dict(zip(_LINE, map(form.as_typed, line), strict=True)) for line in stored]
    return await _show_form(form, form.rows(*_LINE) if form.sent else rows, record=order)


async def _given(form: Form) -> dict[str, Any]:
    return {"lines": [form.filled(row) for row in form.rows(*_LINE)], **await picked_customer(form)}


async def _show_form(form: Form, lines: list[dict[str, str]], **values: Any) -> Response:
    if not lines or form.typed.get("action") == "add_line":
        lines.append(dict.fromkeys(_LINE, ""))
    return form.show(
        "sales_order/form.html",
        lines=lines,
        products=await unarchived(form.ctx, products),
        units=await unarchived(form.ctx, units),
        **values,
    )
