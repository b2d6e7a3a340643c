"""What every kind of record shares: its history, and a form for each move of its lifecycle."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.core.access import FARM_READ, Policy
from cluckwork.core.lifecycle import DELETED, VERBS
from cluckwork.core.paging import PageQuery
from cluckwork.core.service import reads
from cluckwork.http.access import role, scope
from cluckwork.oversight import history, transitions
from cluckwork.oversight.subjects import SUBJECTS, Subject
from cluckwork.web.forms import Filled, Form, done, form_page
from cluckwork.web.places import PATHS, path_of
from cluckwork.web.routing import page_router

router = page_router()


def reading(policy: Policy) -> list[Any]:
    return [role(policy), scope(FARM_READ)]


async def show_record(form: Form, kind: str, record: Any, **values: Any) -> Response:
    """A record's own page, which ends with its latest changes."""
    latest = await history.read(form.ctx, kind, record.id, PageQuery(limit=5))
    return form.show(f"{kind}/record.html", kind=kind, record=record, history=latest, **values)


def moved(kind: str, record: Any, to: str) -> Response:
    if to == DELETED:
        return done(PATHS[kind], to)
    over_limit = "credit_limit" in (getattr(record, "limits_exceeded", None) or ())
    return done(path_of(kind, record.id), "over_limit" if over_limit else to)


def _add_history(subject: Subject) -> None:
    kind, load = subject.kind, reads(subject.load)
    path = path_of(kind, "{id}/history")

    @router.get(path, name=f"{kind}_history_page", dependencies=reading(subject.readers))
    async def history_page(form: Filled, id: UUID) -> Response:
        record = await load(form.ctx, id)
        page = await form.find(lambda ctx, query: history.read(ctx, kind, id, query), PageQuery)
        return form.show("history.html", kind=kind, record=record, page=page)


def _add_move(subject: Subject, to: str, policy: Policy) -> None:
    kind, step, load = subject.kind, subject.steps[to], reads(subject.load)
    path = path_of(kind, "{id}/" + VERBS[to])

    @form_page(router, path, policy, subject.write_scope, f"{VERBS[to]}_{kind}")
    async def move(form: Filled, id: UUID) -> Response:
        obstacle = None
        if form.sent:
            with form.keeping_refusal():
                given = form.values(step.input) if step.input else {}
                return moved(kind, await step.take(form.once, id, given), to)
        else:
            tried = (await transitions.allowed(form.ctx, kind, id)).transitions
            obstacle = next((each for each in tried if each.to == to and not each.allowed), None)
        record = await load(form.ctx, id)
        form.prefill(version=getattr(record, "version", None))
        return form.show("move.html", kind=kind, record=record, to=to, obstacle=obstacle)


for each in SUBJECTS.values():
    _add_history(each)
    for state, movers in each.lifecycle.policies.items():
        _add_move(each, state, movers)
