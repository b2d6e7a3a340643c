"""Daily entries, and grading their eggs later."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.core.access import ANY_ROLE, ENTRIES_WRITE, PRODUCTION_WRITE
from cluckwork.core.errors import Conflict
from cluckwork.core.messages import msg
from cluckwork.core.translation import define_words
from cluckwork.production.entries import correcting, grading, recording
from cluckwork.production.entries import records as entries
from cluckwork.production.entries.inputs import Correction, NewEntry
from cluckwork.production.entries.records import DailyEntry
from cluckwork.production.entries.stocking import good_eggs
from cluckwork.production.flocks import Flock, flocks
from cluckwork.production.stock import lots
from cluckwork.production.supplies.catalogue import supplies
from cluckwork.web import tally
from cluckwork.web.choices import unarchived
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.routing import page_router

LATE_ENTRY_DAYS = 14
_NUMBERS = ("cracked", "dirty", "discarded", "deaths", "water_litres")

router = page_router()
confirmations(graded=msg("Grading recorded."))
define_words(ungraded=msg("not graded"), water_litres=msg("water in litres"))


@dataclass(frozen=True, slots=True)
class FeedRow:
    supply_id: UUID
    supply: str
    units: list[str]
    quantity: str
    unit: str


@router.get("/entries", dependencies=reading(ANY_ROLE))
async def daily_entries_page(form: RequestForm) -> Response:
    page = await form.find(entries.page, entries.EntryQuery)
    return form.show("daily_entry/list.html", page=page, flocks=await unarchived(form.ctx, flocks))


@form_page(router, "/entries/new", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_daily_entry(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            data = form.read(NewEntry, **_lines(form))
            if not data.submit and await _adds_to_submitted(form):
                raise Conflict(
                    "not_a_draft",
                    msg("This day is submitted, so it has no draft. Submit this collection."),
                )
            entry = await recording.record(form.write_ctx, data)
            return done(f"/entries/{entry.id}", entry.status)
    offered = await _offered_flocks(form)
    laying = [each for each in offered if each.status == "active"]
    form.prefill(flock=laying[0].id if len(laying) == 1 else None)
    chosen = next((each for each in offered if str(each.id) == form.typed.get("flock")), None)
    form.prefill(date=(chosen and chosen.depleted_on) or form.ctx.farm.today())
    can_draft = not await _adds_to_submitted(form)
    return await _show_form(form, None, flocks=offered, correcting=False, can_draft=can_draft)


@router.get("/entries/{id}", dependencies=reading(ANY_ROLE))
async def daily_entry_page(form: RequestForm, id: UUID) -> Response:
    entry = await entries.get(form.ctx, id)
    recent = recording.is_recent(form.ctx.farm.today(), entry.date)
    return await show_record(form, "daily_entry", entry, recent=recent)


@form_page(router, "/entries/{id}/edit", PRODUCTION_WRITE, ENTRIES_WRITE)
async def replace_daily_entry(form: RequestForm, id: UUID) -> Response:
    entry = await entries.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            same_day = {"flock": entry.flock_id, "date": entry.date, "mode": "replace"}
            data = form.read(NewEntry, **_lines(form), **same_day)
            saved = await recording.record(form.write_ctx, data)
            return done(f"/entries/{saved.id}", saved.status)
    return await _show_form(form, entry, correcting=False, can_draft=True)


@form_page(router, "/entries/{id}/correct", PRODUCTION_WRITE, ENTRIES_WRITE)
async def correct_daily_entry(form: RequestForm, id: UUID) -> Response:
    entry = await entries.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            numbers = {name: form.typed.get(name) or 0 for name in _NUMBERS}  # Emptied means none.
            data = form.read(Correction, **_lines(form), **numbers)
            await correcting.correct(form.write_ctx, id, data)
            return done(f"/entries/{id}")
    return await _show_form(form, entry, correcting=True, can_draft=False)


@form_page(router, "/entries/grading", PRODUCTION_WRITE, ENTRIES_WRITE)
async def record_grading(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            rest = [{"grade": form.typed["rest"]}] if form.typed.get("rest") else []
            data = form.read(grading.NewGrading, grades=tally.graded(form) + rest)
            graded = await grading.record(form.write_ctx, data)
            return done(f"/entries/{graded.days[0].entry_id}", "graded")
    waiting = await lots.page(form.ctx, lots.LotQuery(status="ungraded", limit=100))
    owners = list({lot.flock_id: lot.flock for lot in waiting.items}.items())
    form.prefill(flock=owners[0][0] if len(owners) == 1 else None)
    table = await tally.table(form, {}, with_ungraded=False)
    return form.show("daily_entry/grading.html", waiting=waiting.items, flocks=owners, tally=table)


def _lines(form: Form) -> dict[str, Any]:
    feed = [
        {"supply": row["feed"], "quantity": row["feed_quantity"], "unit": row["feed_unit"]}
        for row in form.rows("feed", "feed_quantity", "feed_unit")
        if row["feed_quantity"]
    ]
    return {"grades": tally.graded(form), "ungraded": tally.ungraded(form), "feed": feed}


async def _offered_flocks(form: Form) -> list[Flock]:
    """A depleted flock's last days may still be to enter."""
    since = form.ctx.farm.today() - timedelta(LATE_ENTRY_DAYS)
    return [
        each
        for each in await unarchived(form.ctx, flocks)
        if (each.depleted_on or since) >= since or str(each.id) == form.typed.get("flock")
    ]


async def _adds_to_submitted(form: Form) -> bool:
    if form.typed.get("mode") != "add" or not form.typed.get("flock"):
        return False
    day = form.typed.get("date") or form.ctx.farm.today()
    same_day = {"date_from": day, "date_to": day, "status": "submitted"}
    found = await form.find(entries.page, entries.EntryQuery, **same_day)
    return bool(found and found.items)


async def _show_form(form: Form, entry: DailyEntry | None, **values: Any) -> Response:
    eggs = good_eggs(entry.counts()) if entry else {}
    if entry:
        form.prefill(**{name: getattr(entry, name) or None for name in (*_NUMBERS, "note")})
        form.prefill(version=entry.version)
        if entry.ungraded_eggs and entry.grades and not entry.graded_later:
            eggs.pop(None, None)  # A draft whose grades miss its total.
            form.prefill(total_eggs=entry.total_eggs)
    table = await tally.table(form, eggs, with_ungraded=True)
    feed = await _feed_rows(form, entry)
    return form.show("daily_entry/form.html", record=entry, tally=table, feed=feed, **values)


async def _feed_rows(form: Form, entry: DailyEntry | None) -> list[FeedRow]:
    given = {line.supply_id: line for line in entry.feed} if entry else {}
    units = {id: (line.supply, [line.unit]) for id, line in given.items()} | {
        each.id: (each.name, [each.unit, *(pack.name for pack in each.packs)])
        for each in await unarchived(form.ctx, supplies)
        if each.kind == "feed"
    }
    typed = {row["feed"]: row for row in form.rows("feed", "feed_quantity", "feed_unit")}
    rows = []
    for id, (name, names) in units.items():
        stored = form.as_typed(given[id].quantity if id in given else None)
        row = typed.get(str(id), {"feed_quantity": stored, "feed_unit": names[0]})
        rows.append(FeedRow(id, name, names, row["feed_quantity"], row["feed_unit"]))
    return rows
