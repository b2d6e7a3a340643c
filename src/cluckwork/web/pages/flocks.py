"""Flocks, with their culls and the recall of their eggs."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce import tracing
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, SALES_FLOW
from cluckwork.core.paging import PageQuery
from cluckwork.production import birds, movements, treatments, withdrawals
from cluckwork.production.entries import records as entries
from cluckwork.production.flocks import Flock, FlockPatch, FlockQuery, NewFlock, flocks
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import reading
from cluckwork.web.pages.today import laying
from cluckwork.web.routing import page_router

router = page_router()


async def _life_of(form: Form, flock: Flock) -> dict[str, Any]:
    ctx, id = form.ctx, flock.id
    return await laying(ctx, id) | {
        "entries": await entries.page(ctx, entries.EntryQuery(flock=id, limit=7)),
        "treatments": await treatments.page(ctx, treatments.TreatmentQuery(flock=id, limit=5)),
        "withdrawals": await withdrawals.page(ctx, withdrawals.WithdrawalQuery(flock=id, limit=5)),
        "movements": await form.find(
            lambda ctx, query: movements.of_flock(ctx, id, query), PageQuery, limit=10
        ),
    }


add_named_pages(
    router, flocks, NewFlock, FlockPatch, ADMIN_ONLY, query=FlockQuery, for_record=_life_of
)


@form_page(router, "/flocks/{id}/birds", ADMIN_ONLY, FARM_MANAGE)
async def record_bird_movement(form: RequestForm, id: UUID) -> Response:
    flock = await flocks.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await birds.move_birds(form.write_ctx, id, form.read(birds.NewBirdMovement))
            return done(f"/flocks/{id}")
    return form.show("flock/birds.html", flock=flock)


@router.get("/flocks/{id}/trace", dependencies=reading(SALES_FLOW))
async def trace_page(form: RequestForm, id: UUID) -> Response:
    flock, farm = await flocks.get(form.ctx, id), form.ctx.farm
    form.prefill(date_from=(flock.depleted_on or farm.today()) - timedelta(farm.shelf_life_days))
    sold = await form.find(tracing.trace, tracing.TraceQuery, flock=id)
    return form.show("flock/trace.html", flock=flock, sold=sold)
