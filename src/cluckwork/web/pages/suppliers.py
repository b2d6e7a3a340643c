"""Suppliers, and paying them."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core.access import ADMIN_ONLY, COSTS_WRITE
from cluckwork.costs.expenses import records as expenses
from cluckwork.costs.supplier_payments import paying, records
from cluckwork.costs.suppliers import NewSupplier, Supplier, SupplierPatch, suppliers
from cluckwork.web.choices import unarchived
from cluckwork.web.formats import exact
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.expenses import READING
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import show_record
from cluckwork.web.routing import page_router

LATEST_SHOWN = 10

router = page_router()


async def _account(form: Form, supplier: Supplier) -> dict[str, Any]:
    theirs: dict[str, Any] = {"supplier": supplier.id, "limit": LATEST_SHOWN}
    return {
        "bills": await expenses.page(form.ctx, expenses.ExpenseQuery(unpaid=True, **theirs)),
        "paid": await records.page(form.ctx, records.PaymentQuery(**theirs)),
    }


add_named_pages(router, suppliers, NewSupplier, SupplierPatch, ADMIN_ONLY, for_record=_account)


@router.get("/suppliers/payments", dependencies=READING)
async def supplier_payments_page(form: RequestForm) -> Response:
    page = await form.find(records.page, records.PaymentQuery)
    offered = await unarchived(form.ctx, suppliers)
    return form.show("supplier_payment/list.html", page=page, suppliers=offered)


@router.get("/suppliers/payments/{id}", dependencies=READING)
async def supplier_payment_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, "supplier_payment", await records.get(form.ctx, id))


@form_page(router, "/suppliers/{id}/pay", ADMIN_ONLY, COSTS_WRITE)
async def pay_supplier(form: RequestForm, id: UUID) -> Response:
    supplier = await suppliers.get(form.ctx, id)
    if supplier.owed and exact(supplier.owed) > 0:
        form.prefill(amount=supplier.owed)
    return await _payment_form(form, "supplier", supplier)


@form_page(router, "/expenses/{id}/pay", ADMIN_ONLY, COSTS_WRITE)
async def pay_bill(form: RequestForm, id: UUID) -> Response:
    bill = await expenses.get(form.ctx, id)
    form.prefill(amount=bill.outstanding)
    return await _payment_form(form, "expense", bill)


async def _payment_form(form: Form, kind: str, payee: Supplier | expenses.Expense) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(paying.NewSupplierPayment, **{kind: payee.id})
            await paying.pay(form.write_ctx, data)
            return done(f"/{kind}s/{payee.id}", "payment")
    accounts = await unarchived(form.ctx, money_accounts)
    return form.show("supplier_payment/form.html", kind=kind, payee=payee, accounts=accounts)
