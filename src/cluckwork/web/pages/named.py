"""The pages that all named records share: a list to search, and forms to add and to edit."""

from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

from fastapi import APIRouter, Response

from cluckwork.core.access import Policy
from cluckwork.core.context import Context
from cluckwork.core.inputs import Partial
from cluckwork.core.named import NamedRecords, NameQuery
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.places import PATHS, path_of

Values = Awaitable[dict[str, Any]]


async def _nothing(*_: object) -> dict[str, Any]:
    return {}


def add_named_pages(
    router: APIRouter,
    records: NamedRecords[Any],
    new: type[Partial],
    patch: type[Partial],
    writers: Policy,
    *,
    query: type[NameQuery] = NameQuery,
    for_form: Callable[[Context], Values] = _nothing,
    for_record: Callable[[Form, Any], Values] = _nothing,
) -> None:
    """The templates are in the kind's folder. `for_form` and `for_record` give them more values."""
    kind, declared = records.kind.name, records.kind
    many, one = PATHS[kind], path_of(kind, "{id}")

    async def show_form(form: Form, record: Any) -> Response:
        return form.show(f"{kind}/form.html", kind=kind, record=record, **await for_form(form.ctx))

    @router.get(
        many, name=f"{kind}s_page", dependencies=reading(declared.readers, declared.read_scope)
    )
    async def list_page(form: RequestForm) -> Response:
        page = await form.find(records.page, query)
        return form.show(f"{kind}/list.html", kind=kind, page=page, writers=writers)

    @form_page(router, f"{many}/new", writers, declared.write_scope, f"create_{kind}")
    async def create(form: RequestForm) -> Response:
        if form.sent:
            with form.keeping_refusal():
                record = await records.create(form.write_ctx, form.read(new))
                return done(path_of(kind, record.id))
        return await show_form(form, None)

    @router.get(
        one, name=f"{kind}_page", dependencies=reading(declared.readers, declared.read_scope)
    )
    async def record_page(form: RequestForm, id: UUID) -> Response:
        record = await records.get(form.ctx, id)
        return await show_record(form, kind, record, **await for_record(form, record))

    @form_page(router, f"{one}/edit", writers, declared.write_scope, f"update_{kind}")
    async def update(form: RequestForm, id: UUID) -> Response:
        record = await records.get(form.ctx, id)
        if form.sent:
            with form.keeping_refusal():
                await records.update(form.write_ctx, id, form.read(patch))
                return done(path_of(kind, id))
        form.prefill(**{name: getattr(record, name) for name in patch.model_fields})
        return await show_form(form, record)
