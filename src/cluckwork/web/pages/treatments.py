"""Treatments, and the withdrawals that keep their eggs off sale."""

from uuid import UUID

from fastapi import Response

from cluckwork.commerce import recalls, tracing
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE, SALES_FLOW
from cluckwork.core.messages import msg
from cluckwork.production import treatments, withdrawals
from cluckwork.production.flocks import flocks
from cluckwork.web.choices import unarchived
from cluckwork.web.confirmations import warnings
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

DUE_ROWS = 20

router = page_router()
warnings(recall=msg("Saved. Some of these eggs were already sold: see who has them below."))


@router.get("/treatments", dependencies=reading(ANY_ROLE))
async def treatments_page(form: RequestForm) -> Response:
    return form.show(
        "treatment/list.html",
        page=await form.find(treatments.page, treatments.TreatmentQuery),
        due=await treatments.page(form.ctx, treatments.TreatmentQuery(due=True, limit=DUE_ROWS)),
        flocks=await unarchived(form.ctx, flocks),
    )


@form_page(router, "/treatments/new", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_treatment(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(treatments.NewTreatment)
            made = await recalls.record_treatment(form.write_ctx, data)
            return _saved(f"/treatments/{made.id}", made.already_sold)
    offered = await unarchived(form.ctx, flocks)
    form.prefill(
        date_from=form.ctx.farm.today(), flock=offered[0].id if len(offered) == 1 else None
    )
    return form.show("treatment/form.html", flocks=offered)


@router.get("/treatments/{id}", dependencies=reading(ANY_ROLE))
async def treatment_page(form: RequestForm, id: UUID) -> Response:
    record, sold = await treatments.get(form.ctx, id), None
    if record.withdrawal_id:
        sold = await _sold(form, await withdrawals.get(form.ctx, record.withdrawal_id))
    return await show_record(form, "treatment", record, sold=sold)


@form_page(router, "/flocks/{id}/withdrawal", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_withdrawal(form: RequestForm, id: UUID) -> Response:
    flock = await flocks.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            data = form.read(withdrawals.NewWithdrawal)
            made = await recalls.record_withdrawal(form.write_ctx, id, data)
            return _saved(f"/withdrawals/{made.id}", made.already_sold)
    form.prefill(date_from=form.ctx.farm.today())
    return form.show("withdrawal/form.html", flock=flock)


@router.get("/withdrawals", dependencies=reading(ANY_ROLE))
async def withdrawals_page(form: RequestForm) -> Response:
    page = await form.find(withdrawals.page, withdrawals.WithdrawalQuery)
    return form.show("withdrawal/list.html", page=page, flocks=await unarchived(form.ctx, flocks))


@router.get("/withdrawals/{id}", dependencies=reading(ANY_ROLE))
async def withdrawal_page(form: RequestForm, id: UUID) -> Response:
    record = await withdrawals.get(form.ctx, id)
    return await show_record(form, "withdrawal", record, sold=await _sold(form, record))


@form_page(router, "/withdrawals/{id}/correct", ADMIN_ONLY, ENTRIES_WRITE)
async def correct_withdrawal(form: RequestForm, id: UUID) -> Response:
    record = await withdrawals.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            data = form.read(withdrawals.WithdrawalDates)
            made = await recalls.correct_withdrawal(form.write_ctx, id, data)
            return _saved(f"/withdrawals/{id}", made.already_sold)
    form.prefill(date_from=record.date_from, date_to=record.date_to)
    return form.show("withdrawal/dates.html", record=record)


async def _sold(form: Form, withdrawal: withdrawals.Withdrawal) -> tracing.Trace | None:
    if withdrawal.status != "recorded" or not form.ctx.caller.may(SALES_FLOW):
        return None
    days = {"date_from": withdrawal.date_from, "date_to": withdrawal.date_to}
    return await form.find(tracing.trace, tracing.TraceQuery, flock=withdrawal.flock_id, **days)


def _saved(path: str, sold: tracing.Trace | None) -> Response:
    return done(path, "recall" if sold and sold.items else "saved")
