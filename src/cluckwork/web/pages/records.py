"""What every kind of record shares: its history, and a form for each move of its lifecycle."""

from typing import Any
from uuid import UUID

from fastapi import Response

from cluckwork.core.access import FARM_READ, Policy, Scope
from cluckwork.core.kinds import DELETED, Move, RecordKind
from cluckwork.core.paging import PageQuery
from cluckwork.core.service import reads
from cluckwork.http.access import role, scope
from cluckwork.oversight import history, transitions
from cluckwork.oversight.kinds import KINDS
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.places import PATHS, path_of
from cluckwork.web.rendering import templates
from cluckwork.web.routing import page_router

_TEMPLATES = frozenset(templates.list_templates())

router = page_router()


def reading(policy: Policy, read_scope: Scope = FARM_READ) -> list[Any]:
    return [role(policy), scope(read_scope)]


async def show_record(form: Form, kind: str, record: Any, **values: Any) -> Response:
    """A record's own page, which ends with its latest changes."""
    latest = await history.read_with_text(form.ctx, kind, record.id, PageQuery(limit=5))
    return form.show(f"{kind}/record.html", kind=kind, record=record, history=latest, **values)


def moved(kind: str, record: Any, to: str) -> Response:
    if to == DELETED:
        return done(PATHS[kind], to)
    over_limit = "credit_limit" in (getattr(record, "limits_exceeded", None) or ())
    return done(path_of(kind, record.id), "over_limit" if over_limit else to)


def _add_history(kind: RecordKind) -> None:
    name, load = kind.name, reads(kind.read)
    access = reading(kind.readers, kind.read_scope)

    @router.get(path_of(name, "{id}/history"), name=f"{name}_history_page", dependencies=access)
    async def history_page(form: RequestForm, id: UUID) -> Response:
        record = await load(form.ctx, id)
        page = await form.find(
            lambda ctx, query: history.read_with_text(ctx, name, id, query), PageQuery
        )
        return form.show("history.html", kind=name, record=record, page=page)


def _add_move(kind: RecordKind, move: Move) -> None:
    """A kind may extend `move.html` in a template of its own, named for the verb."""
    name, load = kind.name, reads(kind.read)
    path = path_of(name, "{id}/" + move.verb)

    @form_page(router, path, move.policy, kind.write_scope, f"{move.verb}_{name}")
    async def make_move(form: RequestForm, id: UUID) -> Response:
        if form.sent:
            with form.keeping_refusal():
                given = form.values(move.input) if move.input else {}
                return moved(name, await move.make(form.write_ctx, id, given), move.to)
        record = await load(form.ctx, id)
        obstacle = None if form.sent else await transitions.obstacle(form.ctx, kind, id, move)
        form.prefill(version=getattr(record, "version", None))
        template = templates.select_template([f"{name}/{move.verb}.html", "move.html"]).name
        return form.show(str(template), kind=name, record=record, move=move, obstacle=obstacle)


for _kind in KINDS.values():
    _add_history(_kind)
    for _move in _kind.targets.values():
        # A move that needs more than a form has a handler of its own, which shows this template.
        if f"{_kind.name}/{_move.verb}_page.html" not in _TEMPLATES:
            _add_move(_kind, _move)
