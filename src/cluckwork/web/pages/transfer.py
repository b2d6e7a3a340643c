"""Importing a spreadsheet, with a preview, and exporting the books."""

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import UploadFile

from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input
from cluckwork.http.bodies import MAX_BODY_BYTES, BoundedRequest
from cluckwork.transfer.exports import DATA_SETS, WHOLE_FARM, ExportOptions, export_file
from cluckwork.transfer.imports import KINDS, ImportKind, ImportOptions, fields_of, import_file
from cluckwork.transfer.reading.table import MAX_FILE_BYTES
from cluckwork.web.forms import Form, RequestForm, form_page
from cluckwork.web.routing import PageRoute, page_router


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
    summary = None
    if form.sent:
        with form.keeping_refusal():
            for_real = form.typed.get("action") == "import"
            ctx = form.write_ctx if for_real else form.ctx.attempting(dry_run=True)
            mapped = [line for line in form.typed.get("map", "").splitlines() if line.strip()]
            kind, options = form.read(_Contents).kind, form.read(ImportOptions, map=mapped)
            summary = await import_file(ctx, kind, await _file(form), options)
    fields = {kind: fields_of(kind) for kind in KINDS}
    return form.show("settings/import.html", summary=summary, fields=fields)


@form_page(router, "/settings/export", ADMIN_ONLY, FARM_READ)
async def export_books(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            name = form.typed.get("data_set", WHOLE_FARM)
            file = await export_file(form.ctx, name, form.read(ExportOptions))
            return StreamingResponse(file.chunks(), 200, file.headers, file.media_type)
    form.prefill(data_set=WHOLE_FARM, format="xlsx")
    return form.show("settings/export.html", data_sets=DATA_SETS, whole_farm=WHOLE_FARM)


async def _file(form: Form) -> bytes:
    file = form.fields.get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        raise Invalid("no_file", "Choose the file to import.")
    return await file.read()
