"""Credit notes, refunds and write-offs."""

from uuid import UUID

from fastapi import Response

from cluckwork.commerce import walk_in
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import credit_notes, refunds, write_offs
from cluckwork.commerce.receivables import aging
from cluckwork.core.access import ADMIN_ONLY, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.payments import accounts_to_choose
from cluckwork.web.routing import page_router

router = page_router()
confirmations(write_off=msg("Written off."))


@form_page(router, "/customers/{id}/credit-note", ADMIN_ONLY, SALES_WRITE)
async def create_credit_note(form: RequestForm, id: UUID) -> Response:
    customer = await customers.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await credit_notes.issue(form.write_ctx, id, form.read(credit_notes.NewCreditNote))
            return done(f"/customers/{id}", "credit_note")
    latest = orders.OrderQuery(customer=id, status="confirmed", limit=5)
    bought = [each for each in (await orders.page(form.ctx, latest)).items if each.lines]
    return form.show("payment/credit_note.html", customer=customer, bought=bought)


@form_page(router, "/orders/{id}/credit-note", ADMIN_ONLY, SALES_WRITE)
async def credit_order(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            data = form.read(credit_notes.NewCreditNote, order=id, lines=_returned(form, order))
            note = await credit_notes.issue(form.write_ctx, None, data)
            return done(f"/payments/{note.id}", "credit_note")
    return form.show("payment/credit_order.html", order=order)


def _returned(form: Form, order: orders.Order) -> list[dict[str, object]] | None:
    lines: list[dict[str, object]] = [
        {"line": at + 1, "product": sold.product_id, "quantity": typed, "unit": unit}
        for at, sold in enumerate(order.lines)
        for field, unit in (("quantity", sold.unit), ("eggs", "egg"))
        if (typed := form.typed.get(f"{field}_{at}", "")) not in ("", "0")
    ]
    return lines or None


@form_page(router, "/customers/{id}/refund", ADMIN_ONLY, SALES_WRITE)
async def create_refund(form: RequestForm, id: UUID) -> Response:
    customer = None if id == walk_in.ID else await customers.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            refund = await refunds.issue(form.write_ctx, id, form.read(refunds.NewRefund))
            return done(f"/customers/{id}" if customer else f"/payments/{refund.id}", "refund")
    owed = await aging.read(form.ctx, aging.AgingQuery(customer=id))
    values = {"credit": owed.totals.credit, "accounts": await accounts_to_choose(form)}
    return form.show("payment/refund.html", customer=customer, **values)


@form_page(router, "/customers/{id}/write-off", ADMIN_ONLY, SALES_WRITE)
async def create_write_off(form: RequestForm, id: UUID) -> Response:
    customer = await customers.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await write_offs.issue(form.write_ctx, id, form.read(write_offs.NewWriteOff))
            return done(f"/customers/{id}", "write_off")
    owed = await aging.read(form.ctx, aging.AgingQuery(customer=id))
    return form.show("payment/write_off.html", customer=customer, owed=owed.totals)
