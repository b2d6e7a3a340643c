"""The list of standing orders, one of them, and the forms that change one."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce.deliveries import records, standing
from cluckwork.commerce.deliveries.recurrence import WEEKDAYS
from cluckwork.commerce.products import products
from cluckwork.core.access import SALES_FLOW, SALES_WRITE
from cluckwork.core.messages import msg
from cluckwork.production.units import units
from cluckwork.web.choices import picked_customer, unarchived
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

_LINE = ("product", "quantity", "unit", "unit_price")
_PREFILLED = ("every_weeks", "date_from", "date_to", "note", "version")

router = page_router()
confirmations(paused=msg("Paused."))


@router.get("/standing-orders", dependencies=reading(SALES_FLOW))
async def standing_orders_page(form: RequestForm) -> Response:
    page = await form.find(records.page, records.StandingQuery)
    return form.show("standing_order/list.html", page=page)


@form_page(router, "/standing-orders/new", SALES_FLOW, SALES_WRITE)
async def create_standing_order(form: RequestForm) -> Response:
    customer = await picked_customer(form)
    if _is_saving(form):
        with form.keeping_refusal():
            data = form.read(standing.NewStandingOrder, **customer, **_repeated(form))
            return done(f"/standing-orders/{(await standing.create(form.write_ctx, data)).id}")
    form.prefill(every_weeks=1)
    return await _show_form(form, form.rows(*_LINE), form.fields.getlist("weekdays"), record=None)


@router.get("/standing-orders/{id}", dependencies=reading(SALES_FLOW))
async def standing_order_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, records.KIND_NAME, await records.get(form.ctx, id))


@form_page(router, "/standing-orders/{id}/edit", SALES_FLOW, SALES_WRITE)
async def update_standing_order(form: RequestForm, id: UUID) -> Response:
    record = await records.get(form.ctx, id)
    if _is_saving(form):
        with form.keeping_refusal():
            data = form.read(standing.StandingPatch, **_repeated(form))
            await standing.update(form.write_ctx, id, data)
            return done(f"/standing-orders/{id}")
    if form.sent:
        return await _show_form(form, form.rows(*_LINE), form.fields.getlist("weekdays"), record)
    form.prefill(**{name: getattr(record, name) for name in _PREFILLED})
    stored = [(each.product_id, each.quantity, each.unit, each.unit_price) for each in record.lines]
    rows = [dict(zip(_LINE, map(form.as_typed, line), strict=True)) for line in stored]
    return await _show_form(form, rows, record.weekdays, record)


@form_page(router, "/standing-orders/{id}/skip", SALES_FLOW, SALES_WRITE)
async def skip_standing_order(form: RequestForm, id: UUID) -> Response:
    if form.sent:
        with form.keeping_refusal():
            skip = [day for day in form.fields.getlist("skip") if day]
            data = form.read(
                standing.StandingPatch, skip=skip, unskip=form.fields.getlist("unskip")
            )
            await standing.update(form.write_ctx, id, data)
            return done(f"/standing-orders/{id}")
    record = await records.get(form.ctx, id)
    form.prefill(version=record.version)
    return form.show("standing_order/skip.html", record=record)


def _is_saving(form: Form) -> bool:
    return form.sent and form.typed.get("action") != "add_line"


def _repeated(form: Form) -> dict[str, Any]:
    lines = [form.filled(row) for row in form.rows(*_LINE)]
    return {"lines": lines, "weekdays": form.fields.getlist("weekdays")}


async def _show_form(
    form: Form, lines: list[dict[str, str]], ticked: list[Any], record: object
) -> Response:
    if not lines or form.typed.get("action") == "add_line":
        lines.append(dict.fromkeys(_LINE, ""))
    return form.show(
        "standing_order/form.html",
        record=record,
        lines=lines,
        weekdays={name: name in ticked for name in WEEKDAYS},
        products=await unarchived(form.ctx, products),
        units=await unarchived(form.ctx, units),
    )
