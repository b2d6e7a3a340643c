"""Payments, credit notes and refunds, and who owes what."""

from datetime import timedelta
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import credit_notes, receiving, refunds, takings
from cluckwork.commerce.payments import records as payments
from cluckwork.commerce.receivables import aging
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.inputs import Input, Ref
from cluckwork.web.choices import picked_customer
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

LISTED_DAYS = 30

router = page_router()


class _Payer(Input):
    customer: Ref


@router.get("/owed", dependencies=reading(SALES_ACCESS))
async def owed_page(form: RequestForm) -> Response:
    form.prefill(as_of=form.ctx.farm.today())
    return form.show("payment/owed.html", page=await form.find(aging.read, aging.AgingQuery))


@router.get("/payments", dependencies=reading(SALES_ACCESS))
async def payments_page(form: RequestForm) -> Response:
    form.prefill(date_from=form.ctx.farm.today() - timedelta(LISTED_DAYS - 1))
    page = await form.find(takings.page, takings.PaymentQuery, **await picked_customer(form))
    return form.show("payment/list.html", page=page, days=LISTED_DAYS)


@form_page(router, "/payments/new", SALES_ACCESS, SALES_WRITE)
async def pay_account(form: RequestForm) -> Response:
    picked = await picked_customer(form)
    if form.sent:
        with form.keeping_refusal():
            payer, data = form.read(_Payer, **picked), form.read(receiving.CustomerPaymentInput)
            receipt = await receiving.pay(form.write_ctx, data, customer=payer.customer)
            return done(f"/customers/{receipt.customer_id}", "payment")
    return form.show("payment/form.html", order=None)


@router.get("/payments/{id}", dependencies=reading(SALES_ACCESS))
async def payment_page(form: RequestForm, id: UUID) -> Response:
    payment = await payments.get(form.ctx, id)
    order = payment.order_id and await orders.get(form.ctx, payment.order_id)
    return await show_record(form, "payment", payment, order=order)


@form_page(router, "/orders/{id}/pay", SALES_ACCESS, SALES_WRITE)
async def pay_order(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await receiving.pay(form.write_ctx, form.read(receiving.OrderPaymentInput), order=id)
            return done(f"/orders/{id}", "payment")
    form.prefill(amount=order.outstanding)
    return form.show("payment/form.html", order=order)


@form_page(router, "/customers/{id}/credit-note", ADMIN_ONLY, SALES_WRITE)
async def create_credit_note(form: RequestForm, id: UUID) -> Response:
    customer = await customers.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await credit_notes.issue(form.write_ctx, id, form.read(credit_notes.NewCreditNote))
            return done(f"/customers/{id}", "credit_note")
    return form.show("payment/credit_note.html", customer=customer)


@form_page(router, "/customers/{id}/refund", ADMIN_ONLY, SALES_WRITE)
async def create_refund(form: RequestForm, id: UUID) -> Response:
    customer = await customers.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await refunds.issue(form.write_ctx, id, form.read(refunds.NewRefund))
            return done(f"/customers/{id}", "refund")
    owed = await aging.read(form.ctx, aging.AgingQuery(customer=id))
    return form.show("payment/refund.html", customer=customer, credit=owed.totals.credit)
