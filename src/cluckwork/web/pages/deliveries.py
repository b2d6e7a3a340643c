"""A day's round, and the form that a driver fills in at the door."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.customers import customers
from cluckwork.commerce.deliveries import crates, delivering, rounds
from cluckwork.commerce.orders import records as orders
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.core.paging import PageQuery
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.rendering import redirect
from cluckwork.web.routing import page_router
from cluckwork.web.validation import InvalidForm

router = page_router()
confirmations(delivered=msg("Delivery recorded."))


@router.get("/deliveries", dependencies=reading(SALES_FLOW))
async def deliveries_page(form: RequestForm) -> Response:
    page = await form.find(rounds.read, rounds.RoundQuery, limit=100)
    return form.show("delivery/list.html", page=page, one_day=timedelta(1))


@router.get("/deliveries/crates", dependencies=reading(SALES_FLOW))
async def crates_page(form: RequestForm) -> Response:
    return form.show("delivery/crates.html", page=await form.find(crates.page, PageQuery))


@form_page(router, "/deliveries/{id}", SALES_FLOW, SALES_WRITE)
async def record_delivery(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    rows = form.rows("product", "quantity", "unit") if form.sent else _ordered(form, order)
    if form.sent:
        with form.keeping_refusal():
            # Unchanged lines are not sent, so that they stay exactly as they were drafted.
            changed = rows != _ordered(form, order)
            lines = [form.filled(row) for row in rows] if changed else None
            data = form.read(delivering.NewDelivery, order=id, lines=lines, payment=_paid(form))
            await delivering.record(form.write_ctx, data)
            back = {name: form.typed.get(name, "") for name in ("route", "late")}
            query = urlencode(form.filled(back))
            return done(f"/deliveries?{query}" if query else "/deliveries", "delivered")
    elif order.status != "draft":
        return redirect(f"/orders/{id}")
    form.prefill(version=order.version, **{"payment.method": ""})
    return form.show(
        "delivery/form.html",
        order=order,
        rows=list(zip(order.lines, rows, strict=False)),
        customer=await customers.get(form.ctx, order.customer_id) if order.customer_id else None,
    )


def _ordered(form: Form, order: orders.Order) -> list[dict[str, str]]:
    return [
        {
            "product": form.as_typed(line.product_id),
            "quantity": form.as_typed(line.quantity),
            "unit": form.as_typed(line.unit if line.eggs else None),
        }
        for line in order.lines
    ]


def _paid(form: Form) -> dict[str, Any] | None:
    typed = {name: form.typed.get(f"payment.{name}", "") for name in ("method", "amount")}
    if typed["amount"] and not typed["method"]:
        problem = ValueError(msg("choose how it was paid, or clear the amount"))
        raise InvalidForm(
            [{"loc": ("payment", "amount"), "type": "value_error", "ctx": {"error": problem}}]
        )
    reference = {"reference": form.typed.get("payment.reference", "")}
    return form.filled(typed | reference) if typed["method"] else None
