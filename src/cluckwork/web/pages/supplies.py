"""The store: supplies, what is left of each, and their use."""

from uuid import UUID

from fastapi import Response

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, COSTS_WRITE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.named import NameQuery
from cluckwork.costs import store_report
from cluckwork.production.flocks import flocks
from cluckwork.production.supplies import measures, records, using
from cluckwork.production.supplies.catalogue import (
    MAX_PACKS,
    NewSupply,
    Supply,
    SupplyPatch,
    supplies,
)
from cluckwork.web.choices import PAGE_ROWS, unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

router = page_router()


@router.get("/supplies", dependencies=reading(ANY_ROLE))
async def supplies_page(form: RequestForm) -> Response:
    page = await form.find(store_report.read, store_report.StoreQuery)
    archived = await supplies.page(form.ctx, NameQuery(status="archived", limit=PAGE_ROWS))
    return form.show("supply/list.html", page=page, archived=archived.items)


@router.get("/supplies/{id}", dependencies=reading(ANY_ROLE))
async def supply_page(form: RequestForm, id: UUID) -> Response:
    supply = await supplies.get(form.ctx, id)
    store = await store_report.read(form.ctx, store_report.StoreQuery(supply=id))
    return await show_record(form, "supply", supply, stock=store.items[0], uses=store.uses)


@form_page(router, "/supplies/new", ADMIN_ONLY, COSTS_WRITE)
async def create_supply(form: RequestForm) -> Response:
    return await _supply_form(form, None)


@form_page(router, "/supplies/{id}/edit", ADMIN_ONLY, COSTS_WRITE)
async def update_supply(form: RequestForm, id: UUID) -> Response:
    supply = await supplies.get(form.ctx, id)
    form.prefill(
        name=supply.name, kind=supply.kind, kg_per_unit=supply.kg_per_unit, version=supply.version
    )
    return await _supply_form(form, supply)


async def _supply_form(form: Form, supply: Supply | None) -> Response:
    packs = [
        {"name": row["pack"], "size": row["pack_size"]} for row in form.rows("pack", "pack_size")
    ]
    if form.sent:
        with form.keeping_refusal():
            if supply:
                await supplies.update(
                    form.write_ctx, supply.id, form.read(SupplyPatch, packs=packs)
                )
            else:
                supply = await supplies.create(form.write_ctx, form.read(NewSupply, packs=packs))
            return done(f"/supplies/{supply.id}")
    elif supply:
        packs = [{"name": each.name, "size": form.as_typed(each.size)} for each in supply.packs]
    return form.show(
        "supply/form.html",
        kind="supply",
        record=supply,
        packs=[*packs, {"name": "", "size": ""}][:MAX_PACKS],
        weighed=supply and measures.kilograms_in(supply.unit),
    )


@router.get("/supplies/uses", dependencies=reading(ANY_ROLE))
async def supply_uses_page(form: RequestForm) -> Response:
    page = await form.find(records.page, records.UseQuery)
    return await _with_choices(form, "supply_use/list.html", page=page)


@form_page(router, "/supplies/uses/new", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_supply_use(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            use = await using.record(form.write_ctx, form.read(using.NewUse))
            return done(f"/supplies/{use.supply_id}")
    return await _with_choices(form, "supply_use/form.html")


@router.get("/supplies/uses/{id}", dependencies=reading(ANY_ROLE))
async def supply_use_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, "supply_use", await records.get(form.ctx, id))


async def _with_choices(form: Form, template: str, **values: object) -> Response:
    offered = await unarchived(form.ctx, supplies)
    return form.show(
        template, supplies=offered, flocks=await unarchived(form.ctx, flocks), **values
    )
