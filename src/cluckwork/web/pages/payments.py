"""Payments, and who owes what."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce import walk_in
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import details, opening, receiving, takings
from cluckwork.commerce.receivables import aging
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS, SALES_WRITE
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.messages import msg
from cluckwork.core.translation import define_words
from cluckwork.web.choices import PAGE_ROWS, long_page, picked_customer, unarchived
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

LISTED_DAYS = 30
OPENING_ROWS = 5

router = page_router()
confirmations(
    returned=msg("Marked as returned. What it paid is owed again."),
    recorded=msg("The payment counts again."),
    opening=msg("Opening balances recorded."),
)
define_words(write_off=msg("write-off"))


class _Payer(Input):
    customer: Ref


async def accounts_to_choose(form: Form) -> list[Any]:
    """Those who may not see the money accounts leave the choice to the method."""
    return await unarchived(form.ctx, money_accounts) if form.ctx.caller.may(ADMIN_ONLY) else []


@router.get("/owed", dependencies=reading(SALES_ACCESS))
async def owed_page(form: RequestForm) -> Response:
    async def read(cursor: str | None) -> aging.Aging:
        query = form.read(aging.AgingQuery, limit=PAGE_ROWS, cursor=cursor)
        return await aging.read(form.ctx, query)

    form.prefill(as_of=form.ctx.farm.today())
    page, cursor = None, form.typed.get("cursor")
    with form.keeping_refusal():
        page = await (long_page(read, cursor) if form.typed.get("whole") else read(cursor))
    return form.show("payment/owed.html", page=page, walk_in_id=walk_in.ID)


@form_page(router, "/owed/opening", ADMIN_ONLY, SALES_WRITE)
async def record_opening_balances(form: RequestForm) -> Response:
    rows = form.rows("customer", "amount", "date", "due_date", "credit")
    if form.sent and not form.typed.get("more"):
        with form.keeping_refusal():
            data = form.read(opening.NewOpeningBalances, items=[form.filled(row) for row in rows])
            await opening.record(form.write_ctx, data)
            return done("/owed", "opening")
    return form.show("payment/opening.html", rows=[*rows, *[{}] * OPENING_ROWS])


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
    return form.show("payment/form.html", order=None, accounts=await accounts_to_choose(form))


@router.get("/payments/{id}", dependencies=reading(SALES_ACCESS))
async def payment_page(form: RequestForm, id: UUID) -> Response:
    payment = await details.get(form.ctx, id)
    order = payment.order_id and await orders.get(form.ctx, payment.order_id)
    walked_in = payment.customer_id == walk_in.ID
    return await show_record(form, "payment", payment, order=order, walked_in=walked_in)


@form_page(router, "/orders/{id}/pay", SALES_ACCESS, SALES_WRITE)
async def pay_order(form: RequestForm, id: UUID) -> Response:
    order = await orders.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await receiving.pay(form.write_ctx, form.read(receiving.OrderPaymentInput), order=id)
            return done(f"/orders/{id}", "payment")
    form.prefill(amount=order.outstanding)
    return form.show("payment/form.html", order=order, accounts=await accounts_to_choose(form))
