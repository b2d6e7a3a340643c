"""Flocks, with their culls and their medicine withdrawals."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.commerce import recalls, tracing
from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    PRODUCTION_WRITE,
    SALES_FLOW,
)
from cluckwork.core.paging import PageQuery
from cluckwork.production import birds, movements, withdrawals
from cluckwork.production.entries import records as entries
from cluckwork.production.flocks import Flock, FlockPatch, FlockQuery, NewFlock, flocks
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.pages.today import laying
from cluckwork.web.routing import page_router

router = page_router()


async def _life_of(form: Form, flock: Flock) -> dict[str, Any]:
    ctx, id = form.ctx, flock.id
    return await laying(ctx, id) | {
        "entries": await entries.page(ctx, entries.EntryQuery(flock=id, limit=7)),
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


@form_page(router, "/flocks/{id}/withdrawal", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_withdrawal(form: RequestForm, id: UUID) -> Response:
    flock = await flocks.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            made = await recalls.record_withdrawal(
                form.write_ctx, id, form.read(withdrawals.NewWithdrawal)
            )
            return done(f"/withdrawals/{made.id}")
    form.prefill(date_from=form.ctx.farm.today())
    return form.show("withdrawal/form.html", flock=flock)


@router.get("/withdrawals", dependencies=reading(ANY_ROLE))
async def withdrawals_page(form: RequestForm) -> Response:
    page = await form.find(withdrawals.page, withdrawals.WithdrawalQuery)
    return form.show("withdrawal/list.html", page=page, flocks=await unarchived(form.ctx, flocks))


@router.get("/withdrawals/{id}", dependencies=reading(ANY_ROLE))
async def withdrawal_page(form: RequestForm, id: UUID) -> Response:
    record, sold = await withdrawals.get(form.ctx, id), None
    if record.status == "recorded" and form.ctx.caller.may(SALES_FLOW):
        days = {"date_from": record.date_from, "date_to": record.date_to}
        sold = await form.find(tracing.trace, tracing.TraceQuery, flock=record.flock_id, **days)
    return await show_record(form, "withdrawal", record, sold=sold)
