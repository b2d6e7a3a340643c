"""Daily entries. Their form has a row for each grade: whole packs of one unit, and loose eggs."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.oversight.farm import overview
from cluckwork.production.entries import correcting, recording
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.inputs import Correction, NewEntry
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.flocks import flocks
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

USUAL_PACK_EGGS = 30
_LOSSES = ("cracked", "dirty", "discarded", "deaths")

router = page_router()


@router.get("/entries", dependencies=reading(ANY_ROLE))
async def daily_entries_page(form: RequestForm) -> Response:
    page = await form.find(entries.page, entries.EntryQuery)
    return form.show("daily_entry/list.html", page=page, flocks=await unarchived(form.ctx, flocks))


@form_page(router, "/entries/new", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_daily_entry(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            entry = await recording.record(
                form.write_ctx, form.read(NewEntry, grades=_grades(form))
            )
            return done(f"/entries/{entry.id}", entry.status)
    laying = [each for each in await unarchived(form.ctx, flocks) if each.status == "active"]
    form.prefill(date=form.ctx.farm.today(), flock=laying[0].id if len(laying) == 1 else None)
    return await _show_form(form, None, flocks=laying, correcting=False)


@router.get("/entries/{id}", dependencies=reading(ANY_ROLE))
async def daily_entry_page(form: RequestForm, id: UUID) -> Response:
    return await show_record(form, "daily_entry", await entries.get(form.ctx, id))


@form_page(router, "/entries/{id}/edit", PRODUCTION_WRITE, ENTRIES_WRITE)
async def replace_daily_entry(form: RequestForm, id: UUID) -> Response:
    entry = await entries.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            same_day = {"flock": entry.flock_id, "date": entry.date, "mode": "replace"}
            data = form.read(NewEntry, grades=_grades(form), **same_day)
            saved = await recording.record(form.write_ctx, data)
            return done(f"/entries/{saved.id}", saved.status)
    return await _show_form(form, entry, correcting=False)


@form_page(router, "/entries/{id}/correct", ADMIN_ONLY, ENTRIES_WRITE)
async def correct_daily_entry(form: RequestForm, id: UUID) -> Response:
    entry = await entries.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            losses = {name: form.typed.get(name) or 0 for name in _LOSSES}  # Emptied means none.
            data = form.read(Correction, grades=_grades(form), **losses)
            await correcting.correct(form.write_ctx, id, data)
            return done(f"/entries/{id}")
    return await _show_form(form, entry, correcting=True)


def _grades(form: Form) -> list[dict[str, Any]]:
    return [
        {"grade": row["grade"], "quantity": row[column], "unit": unit}
        for row in form.rows("grade", "packs", "loose")
        for column, unit in (("packs", form.typed.get("pack")), ("loose", None))
        if row[column]
    ]


async def _show_form(form: Form, entry: DailyEntry | None, **values: Any) -> Response:
    farm = await overview(form.ctx)
    packs = [unit for unit in farm.units if unit.status == "active" and unit.eggs > 1]
    usual = min(packs, key=lambda unit: abs(unit.eggs - USUAL_PACK_EGGS), default=None)
    form.prefill(pack=usual and usual.name)
    eggs = entry.counts().by_grade() if entry else {}
    if entry:
        form.prefill(**{name: getattr(entry, name) or None for name in (*_LOSSES, "note")})
        stated = entry.ungraded_eggs or not entry.total_eggs
        form.prefill(version=entry.version, total_eggs=entry.total_eggs if stated else None)
    typed = {row["grade"]: row for row in form.rows("grade", "packs", "loose")}
    rows = []
    for grade in farm.grades:
        if grade.status == "active" or grade.id in eggs:
            count = eggs.get(grade.id, 0)
            whole, loose = divmod(count, usual.eggs) if usual else (0, count)
            stored = {"packs": whole or "", "loose": loose or ""}
            rows.append((grade, typed.get(str(grade.id), stored)))
    return form.show("daily_entry/form.html", record=entry, rows=rows, packs=packs, **values)
