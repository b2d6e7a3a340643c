"""The forms that take a sale, edit a draft and confirm one."""

from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.customers import NewCustomer
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.products import products
from cluckwork.commerce.sales import drafts, moves, quotes, selling
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.oversight import transitions
from cluckwork.production.flocks import flocks
from cluckwork.production.units import units
from cluckwork.web.choices import picked_customer, unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import moved
from cluckwork.web.rendering import redirect
from cluckwork.web.routing import page_router
from cluckwork.web.typed_numbers import Typed
from cluckwork.web.validation import InvalidForm

Line = dict[str, str]

_LINE = ("product", "quantity", "unit", "unit_price", "flock")
_STEPS = ("add_line", "price", "repeat")  # Buttons that only show the form again.
_NOT_IN_ADDRESS = ("csrf_token", "form_key", "allow_unusual", "allow_duplicate")
_MAX_ADDRESS = 7000

router = page_router()


@form_page(router, "/orders/new", SALES_FLOW, SALES_WRITE)
async def create_sales_order(form: RequestForm) -> Response:
    action, rows = form.typed.get("action"), _typed_lines(form)
    if shown_again := _step(form):
        return shown_again
    customer = (await picked_customer(form)).get("customer")
    if action == "repeat":
        typed = {row["product"] for row in rows}
        rows += [row for row in await _repeated(form, customer) if row["product"] not in typed]
    given = {"customer": customer, "lines": [_asked(row) for row in rows]}
    if form.sent and action not in _STEPS:
        with form.keeping_refusal():
            payment = _paid_now(form, walk_in=not customer)
            data = form.read(selling.NewSale, **given, payment=payment, confirm=action == "confirm")
            if form.typed.get("new_customer"):
                new = NewCustomer(name=form.typed.get("customer", ""))
                sale = await selling.record_first_sale(form.write_ctx, new, data)
            else:
                sale = await selling.record_sale(form.write_ctx, data)
            return moved("sales_order", sale, sale.status)
    return await _show_form(form, rows, record=None, quote=await _quote(form, given))


@form_page(router, "/orders/{id}/edit", SALES_FLOW, SALES_WRITE)
async def update_sales_order(form: RequestForm, id: UUID) -> Response:
    if shown_again := _step(form):
        return shown_again
    order = await orders.get(form.ctx, id)
    shown = drafts.DraftPatch.model_fields.keys() - {"customer", "lines"}
    form.prefill(customer_id=order.customer_id, **{name: getattr(order, name) for name in shown})
    customer, rows = await picked_customer(form), _typed_lines(form)
    if form.sent and form.typed.get("action") not in _STEPS:
        if customer.get("customer") == str(order.customer_id):
            form.typed["customer_was"] = form.typed["customer"]
            customer = {}  # Unchanged, and they may have been archived since.
        lines = [_asked(row) for row in rows]
        with form.keeping_refusal():
            data = form.read(drafts.DraftPatch, lines=lines, **customer)
            await drafts.update(form.write_ctx, id, data)
            return done(f"/orders/{id}")
    elif "product" not in form.fields:
        rows = [_stored(form, line) for line in order.lines]
    return await _show_form(form, rows, record=order)


@form_page(router, "/orders/{id}/confirm", SALES_FLOW, SALES_WRITE)
async def confirm_sales_order(form: RequestForm, id: UUID) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(moves.Confirmation, payment=_paid_now(form))
            return moved("sales_order", await moves.confirm(form.write_ctx, id, data), "confirmed")
    order, move = await orders.get(form.ctx, id), moves.KIND.targets["confirmed"]
    form.prefill(version=order.version)
    return form.show(
        "sales_order/confirm_page.html",
        kind=moves.KIND.name,
        record=order,
        move=move,
        obstacle=None if form.sent else await transitions.obstacle(form.ctx, moves.KIND, id, move),
        quote=await quotes.of_draft(form.ctx, id),
    )


def _step(form: Form) -> Response | None:
    """Show the form again at an address of its own, so that Back never has to send it again."""
    if form.request.method != "POST" or form.typed.get("action") not in _STEPS:
        return None
    fields = [
        (name, text) for name, text in form.fields.multi_items() if name not in _NOT_IN_ADDRESS
    ]
    address = f"{form.request.url.path}?{urlencode(fields)}"
    return redirect(address) if len(address) <= _MAX_ADDRESS else None


def _paid_now(form: Form, walk_in: bool = False) -> dict[str, Any] | None:
    """Money handed over now is today's, and "all of it" is what the customer's credit leaves."""
    typed = {
        name.removeprefix("payment."): text
        for name, text in form.filled(form.typed).items()
        if name.startswith("payment.")
    }
    if "method" in typed:
        dated = {} if walk_in else {"payment_date": form.ctx.farm.today()}
        return dated | typed | {"use_credit": True}
    if "amount" in typed:
        problem = ValueError(msg("choose how it was paid, or clear the amount"))
        raise InvalidForm(
            [{"loc": ("payment", "method"), "type": "value_error", "ctx": {"error": problem}}]
        )
    return None


async def _quote(form: Form, given: dict[str, Any]) -> quotes.Quote:
    """A refusal is shown only if the total was asked for."""
    refusal, asked, quote = form.refusal, form.typed.get("action") == "price", quotes.Quote()
    if form.typed.get("new_customer"):
        given = given | {"customer": None}
    with form.keeping_refusal():
        quote = await quotes.of_buyer(form.ctx, quotes.Buyer(customer=given["customer"]))
        data = form.read(selling.NewSale, **given, payment=None)
        quote = await quotes.of_sale(form.ctx, data)
    if not asked:
        form.refusal = refusal
    return quote


async def _repeated(form: Form, customer: str | None) -> list[Line]:
    """The lines of the order in the address, or else of the customer's latest one."""
    with form.keeping_refusal():
        data = selling.NewSale(customer=customer, repeat=form.typed.get("like") or "last")
        return [
            _row(form, line.product, line.quantity, line.unit, line.unit_price, None)
            for line in await quotes.lines_of(form.ctx, data)
        ]
    return []


def _row(form: Form, *values: object) -> Line:
    return dict(zip(_LINE, map(form.as_typed, values), strict=True)) | {"line_was": ""}


def _typed_lines(form: Form) -> list[Line]:
    names = (*_LINE, "line_was")
    columns = zip_longest(*map(form.fields.getlist, names), fillvalue="")
    rows: list[Line] = [
        {n: Typed(str(text).strip()) for n, text in zip(names, row, strict=True)} for row in columns
    ]
    return [row for row in rows if any(row[name] for name in _LINE)]


def _stored(form: Form, line: orders.OrderLine) -> Line:
    unit = line.unit if line.eggs else None  # Other goods have only their own.
    row = _row(form, line.product_id, line.quantity, unit, line.unit_price, line.flock_id)
    return row | {"line_was": f"{row['unit_price']} {row['product']} {row['unit']}"}


def _asked(row: Line) -> Line:
    """A draft's price that was left as it stood belongs to the product and unit that it was for."""
    price, _, goods = row["line_was"].partition(" ")
    stale = price == row["unit_price"] and goods != f"{row['product']} {row['unit']}".strip()
    return {name: row[name] for name in _LINE if row[name] and not (stale and name == "unit_price")}


async def _show_form(form: Form, lines: list[Line], **values: Any) -> Response:
    if not lines or form.typed.get("action") == "add_line":
        lines.append(dict.fromkeys((*_LINE, "line_was"), ""))
    offered = await unarchived(form.ctx, products)
    sells_other_goods = any(not product.eggs_per_unit for product in offered)
    return form.show(
        "sales_order/form.html",
        lines=lines,
        products=offered,
        units=await unarchived(form.ctx, units),
        flocks=await unarchived(form.ctx, flocks) if sells_other_goods else [],
        **values,
    )
