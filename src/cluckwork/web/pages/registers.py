"""The pages that all named records share: a list to search, and forms to add and to edit."""

from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

from fastapi import APIRouter, Response

from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.inputs import Partial
from cluckwork.core.register import NameQuery, Register
from cluckwork.oversight.subjects import SUBJECTS
from cluckwork.web.forms import Filled, Form, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.places import PATHS, path_of

Values = Awaitable[dict[str, Any]]


async def _nothing(*_: object) -> dict[str, Any]:
    return {}


def add_register_pages(
    router: APIRouter,
    register: Register[Any],
    new: type[Partial],
    patch: type[Partial],
    writers: Policy,
    *,
    query: type[NameQuery] = NameQuery,
    for_form: Callable[[Context], Values] = _nothing,
    for_record: Callable[[Form, Any], Values] = _nothing,
) -> None:
    """The templates are in the kind's folder. `for_form` and `for_record` give them more values."""
    kind, subject = register.kind, SUBJECTS[register.kind]
    many, one = PATHS[kind], path_of(kind, "{id}")

    async def show_form(form: Form, record: Any) -> Response:
        return form.show(f"{kind}/form.html", kind=kind, record=record, **await for_form(form.ctx))

    @router.get(many, name=f"{kind}s_page", dependencies=reading(subject.readers))
    async def list_page(form: Filled) -> Response:
        page = await form.find(register.page, query)
        return form.show(f"{kind}/list.html", kind=kind, page=page, writers=writers)

    @form_page(router, f"{many}/new", writers, subject.write_scope, f"create_{kind}")
    async def create(form: Filled) -> Response:
        if form.sent:
            with form.keeping_refusal():
                record = await register.create(form.once, form.read(new))
                return done(path_of(kind, record.id))
        return await show_form(form, None)

    @router.get(one, name=f"{kind}_page", dependencies=reading(subject.readers))
    async def record_page(form: Filled, id: UUID) -> Response:
        record = await register.get(form.ctx, id)
        return await show_record(form, kind, record, **await for_record(form, record))

    @form_page(router, f"{one}/edit", writers, subject.write_scope, f"update_{kind}")
    async def update(form: Filled, id: UUID) -> Response:
        record = await register.get(form.ctx, id)
        if form.sent:
            with form.keeping_refusal():
                await register.update(form.once, id, form.read(patch))
                return done(path_of(kind, id))
        form.prefill(**{name: getattr(record, name) for name in patch.model_fields})
        return await show_form(form, record)
