"""Importing a spreadsheet, with a preview, undoing an import, and exporting the books."""

from collections import Counter
from typing import Any
from uuid import UUID

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import UploadFile

from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ, OWNER_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input
from cluckwork.core.messages import msg
from cluckwork.core.paging import PageQuery
from cluckwork.core.translation import define_words
from cluckwork.http.bodies import MAX_BODY_BYTES, BoundedRequest
from cluckwork.transfer.exports import WHOLE_FARM, export_file, offered_to
from cluckwork.transfer.exports.service import DOWNLOAD_PATH, ExportChoice
from cluckwork.transfer.imports import KINDS, ImportKind, ImportOptions, ImportSummary, history
from cluckwork.transfer.imports.service import farm_fields_of, fields_of, import_file
from cluckwork.transfer.reading.headers import ColumnUse
from cluckwork.transfer.reading.problems import BadRows
from cluckwork.transfer.reading.table import MAX_FILE_BYTES
from cluckwork.web.confirmations import confirmations
from cluckwork.web.forms import Form, RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import PageRoute, page_router
from cluckwork.web.wording import PageWording

LEAVE_OUT = "-"
MAX_PROBLEMS_SHOWN = 100

confirmations(undone=msg("The import has been undone."))
define_words(
    subtotal=msg("subtotal"),
    is_paid=msg("paid, yes or no"),
    assumed_replaced=msg("assumed payments replaced"),
    hen_days=msg("hen-days"),
)


class _Upload(BoundedRequest):
    max_bytes = MAX_FILE_BYTES + MAX_BODY_BYTES


class UploadRoute(PageRoute):
    request_class = _Upload

    async def admit(self, request: Request) -> Response | None:
        detour = await super().admit(request)
        if detour is None:  # The declared policy is checked only once the body has been read.
            request.state.ctx.caller.require(ADMIN_ONLY)
        return detour


class _Contents(Input):
    kind: ImportKind


router = page_router()
uploads = page_router(route_class=UploadRoute)


@form_page(uploads, "/settings/import", ADMIN_ONLY, FARM_MANAGE)
async def import_spreadsheet(form: RequestForm) -> Response:
    summary, fields = None, []
    chosen = {row["column"]: row["holds"] for row in form.rows("column", "holds") if row["holds"]}
    if form.sent:
        with form.keeping_refusal():
            for_real = form.typed.get("action") == "import"
            ctx = form.write_ctx if for_real else form.ctx.attempting(dry_run=True)
            kind = form.read(_Contents).kind
            fields = [*fields_of(kind), *await farm_fields_of(form.ctx, kind)]
            mapped = [f"{field}={title}" for title, field in chosen.items() if field != LEAVE_OUT]
            mapped += [line for line in form.typed.get("map", "").splitlines() if line.strip()]
            ignored = [title for title, field in chosen.items() if field == LEAVE_OUT]
            options = form.read(ImportOptions, map=mapped, ignore=ignored)
            summary = await import_file(ctx, kind, await _file(form), options)
    problems = form.refusal.problems if isinstance(form.refusal, BadRows) else []
    remedies = [*(form.refusal.remedies if form.refusal else ())]
    remedies += [remedy for each in problems for remedy in each.remedies]
    wording = PageWording(form.ctx.farm)
    return form.show(
        "settings/import.html",
        kinds=[
            (each.name, each.title) for each in KINDS.values() if form.ctx.caller.holds(each.scope)
        ],
        summary=summary,
        problems=[(each, each.explained(wording)) for each in problems[:MAX_PROBLEMS_SHOWN]],
        problem_count=len(problems),
        asked={remedy.field for remedy in remedies},
        columns=_columns(form, summary, chosen),
        fields=fields,
        leave_out=LEAVE_OUT,
    )


def _columns(form: Form, summary: ImportSummary | None, chosen: dict[str, str]) -> list[Any]:
    """Each of the file's columns, with the name that tells it from the others, and any choice."""
    told = form.refusal.details.get("headers", ()) if form.refusal else ()
    uses = summary.headers if summary else [ColumnUse(**each) for each in told]
    titles = Counter(use.title.casefold() for use in uses)
    plain = [titles[use.title.casefold()] == 1 and len(use.title) < 100 for use in uses]
    names = [u.title if ok else f"column {u.number}" for u, ok in zip(uses, plain, strict=True)]
    return [(use, name, chosen.get(name, "")) for use, name in zip(uses, names, strict=True)]


async def _file(form: Form) -> bytes:
    file = form.fields.get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        raise Invalid("no_file", msg("Choose the file to import."))
    return await file.read()


@router.get("/settings/imports", dependencies=reading(ADMIN_ONLY))
async def past_imports_page(form: RequestForm) -> Response:
    page = await form.find(history.page, PageQuery)
    return form.show("settings/imports.html", page=page, kinds=KINDS)


@form_page(router, "/settings/imports/{id}/undo", OWNER_ONLY, FARM_MANAGE)
async def undo_import(form: RequestForm, id: UUID) -> Response:
    record = await history.get(form.ctx, id)
    if form.sent:
        with form.keeping_refusal():
            await history.undo(form.write_ctx, id)
            return done("/settings/imports", "undone")
    return form.show("settings/import_undo.html", record=record, kinds=KINDS)


@form_page(router, "/settings/export", ADMIN_ONLY, FARM_READ)
async def export_books(form: RequestForm) -> Response:
    return await _export(form, form.sent)


@router.get(DOWNLOAD_PATH, dependencies=reading(ADMIN_ONLY))
async def download_export_page(form: RequestForm) -> Response:
    """Where the address that an assistant gives leads. With no data set it shows the form."""
    return await _export(form, "data_set" in form.typed)


async def _export(form: Form, now: bool) -> Response:
    if now:
        with form.keeping_refusal():
            choice = form.read(ExportChoice)
            file = await export_file(form.ctx, choice.data_set, choice)
            return StreamingResponse(file.chunks(), 200, file.headers, file.media_type)
    form.prefill(data_set=WHOLE_FARM.name, format="xlsx")
    exports = offered_to(form.ctx)
    others = sorted({name for each in exports for name in each.extensions} - {"csv", "xlsx"})
    return form.show("settings/export.html", exports=exports, other_formats=others)
