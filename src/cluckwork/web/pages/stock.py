"""Stock by grade, its lots, and what moves them by hand."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce import stock, tracing
from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    PRODUCTION_WRITE,
    SALES_FLOW,
)
from cluckwork.core.messages import msg
from cluckwork.core.paging import PageQuery
from cluckwork.core.translation import define_words
from cluckwork.production import movements
from cluckwork.production.grades import grades
from cluckwork.production.stock import changes, changing, levels, lots, purchases
from cluckwork.production.units import units
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

router = page_router()
define_words(near_date=msg("near their date"), sale_moved=msg("sale moved to another lot"))


@router.get("/stock", dependencies=reading(ANY_ROLE))
async def stock_page(form: RequestForm) -> Response:
    by_grade = await stock.read(form.ctx, levels.StockQuery())
    page = await form.find(lots.page, lots.LotQuery)
    named = await unarchived(form.ctx, grades)
    return form.show("egg_lot/list.html", stock=by_grade, page=page, grades=named)


@form_page(router, "/stock/new", ADMIN_ONLY, FARM_MANAGE)
async def add_egg_lot(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            lot = await purchases.create(form.write_ctx, form.read(purchases.NewEggLot))
            return done(f"/stock/{lot.id}")
    return form.show("egg_lot/form.html", **await _grades_and_units(form))


@router.get("/stock/{id}", dependencies=reading(ANY_ROLE))
async def egg_lot_page(form: RequestForm, id: UUID) -> Response:
    lot = await lots.get(form.ctx, id)
    moved = await form.find(lambda ctx, query: movements.of_lot(ctx, id, query), PageQuery)
    return await show_record(form, "egg_lot", lot, movements=moved)


@router.get("/stock/{id}/trace", dependencies=reading(SALES_FLOW))
async def egg_lot_trace_page(form: RequestForm, id: UUID) -> Response:
    lot = await lots.get(form.ctx, id)
    sold = await form.find(tracing.trace, tracing.TraceQuery, lot=id)
    return form.show("egg_lot/trace.html", lot=lot, sold=sold)


@form_page(router, "/stock/{id}/adjust", ADMIN_ONLY, FARM_MANAGE)
async def record_stock_movement(form: RequestForm, id: UUID) -> Response:
    lot = await lots.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await changing.move_eggs(form.write_ctx, id, form.read(changing.NewStockMovement))
            return done(f"/stock/{id}")
    return form.show("egg_lot/adjust.html", lot=lot, units=await unarchived(form.ctx, units))


@router.get("/stock/changes", dependencies=reading(ANY_ROLE))
async def stock_changes_page(form: RequestForm) -> Response:
    page = await form.find(changes.page, changes.ChangeQuery)
    return form.show("stock_change/list.html", page=page, grades=await unarchived(form.ctx, grades))


@form_page(router, "/stock/changes/new", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_stock_change(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            change = await changing.record(form.write_ctx, form.read(changing.NewStockChange))
            return done(f"/stock/changes/{change.id}")
    return form.show("stock_change/form.html", **await _grades_and_units(form))


@form_page(router, "/stock/dispose", ADMIN_ONLY, FARM_MANAGE)
async def dispose_of_eggs(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(changing.NewStockChange, kind="disposal")
            change = await changing.record(form.write_ctx, data)
            return done(f"/stock/changes/{change.id}")
    form.prefill(only="expired")
    held = await levels.read(form.ctx, levels.StockQuery())
    return form.show("stock_change/dispose.html", stock=held)


@router.get("/stock/changes/{id}", dependencies=reading(ANY_ROLE))
async def stock_change_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, "stock_change", await changes.get(form.ctx, id))


async def _grades_and_units(form: Form) -> dict[str, Any]:
    return {
        "grades": await unarchived(form.ctx, grades),
        "units": await unarchived(form.ctx, units),
    }
