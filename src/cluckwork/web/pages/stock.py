"""Stock by grade, its lots, and what moves them by hand."""

from uuid import UUID

from fastapi import Response

from cluckwork.commerce import stock
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.core.paging import PageQuery
from cluckwork.production import movements
from cluckwork.production.grades import grades
from cluckwork.production.stock import changing, levels, lots, purchases
from cluckwork.production.units import units
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

router = page_router()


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
    return form.show(
        "egg_lot/form.html",
        grades=await unarchived(form.ctx, grades),
        units=await unarchived(form.ctx, units),
    )


@router.get("/stock/{id}", dependencies=reading(ANY_ROLE))
async def egg_lot_page(form: RequestForm, id: UUID) -> Response:
    lot = await lots.get(form.ctx, id)
    moved = await form.find(lambda ctx, query: movements.of_lot(ctx, id, query), PageQuery)
    return await show_record(form, "egg_lot", lot, movements=moved)


@form_page(router, "/stock/{id}/adjust", ADMIN_ONLY, FARM_MANAGE)
async def record_stock_movement(form: RequestForm, id: UUID) -> Response:
    lot = await lots.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await changing.move_eggs(form.write_ctx, id, form.read(changing.NewStockMovement))
            return done(f"/stock/{id}")
    return form.show("egg_lot/adjust.html", lot=lot, units=await unarchived(form.ctx, units))
