from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query, Request
from fastapi.responses import StreamingResponse
from starlette.datastructures import UploadFile

from cluckwork.api.routing import Ctx, RestRoute, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ, OWNER_ONLY
from cluckwork.core.disk import refusing_when_full
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Name, Ref
from cluckwork.core.messages import msg
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope
from cluckwork.http.bodies import BoundedRequest
from cluckwork.transfer import exports, imports
from cluckwork.transfer.exports.service import MEDIA_TYPES, ExportChoice, PreparedExport, prepare
from cluckwork.transfer.imports import history
from cluckwork.transfer.imports.options import (
    OPTION_HELP,
    DateOrder,
    DecimalMark,
    Mappings,
    Repeats,
    Titles,
)
from cluckwork.transfer.reading.table import MAX_FILE_BYTES

_FILE = {"schema": {"type": "string", "format": "binary"}}


class UploadRequest(BoundedRequest):
    max_bytes = MAX_FILE_BYTES


class UploadRoute(RestRoute):
    request_class = UploadRequest


@dataclass(slots=True)
class ImportableKind:
    name: str
    fields: list[str]


@dataclass(slots=True)
class DataSet:
    name: str
    about: str
    dated: bool


def _option(name: str, **more: Any) -> Any:
    return Query(description=OPTION_HELP[name], **more)


# Spelled out, because FastAPI lets a query model share the query with nothing, not even dry_run.
async def _options(
    map: Annotated[Mappings, _option("map", default_factory=list)],
    ignore: Annotated[Titles, _option("ignore", default_factory=list)],
    date_order: Annotated[DateOrder | None, _option("date_order")] = None,
    decimal: Annotated[DecimalMark | None, _option("decimal")] = None,
    sheet: Annotated[Name | None, _option("sheet")] = None,
    flock: Annotated[Name | None, _option("flock")] = None,
    account: Annotated[Ref | None, _option("account")] = None,
    as_of: Annotated[Day | None, _option("as_of")] = None,
    repeats: Annotated[Repeats | None, _option("repeats")] = None,
) -> imports.ImportOptions:
    return imports.ImportOptions(
        map=map,
        ignore=ignore,
        date_order=date_order,
        decimal=decimal,
        sheet=sheet,
        flock=flock,
        account=account,
        as_of=as_of,
        repeats=repeats,
    )


router = rest_router("Import and export", role(ADMIN_ONLY), route_class=UploadRoute)
owners = rest_router("Import and export", role(OWNER_ONLY))


@router.post(
    "/imports/{kind}",
    status_code=201,
    dependencies=[scope(FARM_MANAGE)],
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {MEDIA_TYPES["csv"]: _FILE, MEDIA_TYPES["xlsx"]: _FILE},
        }
    },
)
async def import_file(
    request: Request,
    ctx: WriteCtx,
    kind: imports.ImportKind,
    options: Annotated[imports.ImportOptions, Depends(_options)],
) -> imports.ImportSummary:
    """Import a file, sent as the body or as a form's `file`. `problems` lists every bad row."""
    return await imports.import_file(ctx, kind, await _content(request), options)


async def _content(request: Request) -> bytes:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await request.body()
    with refusing_when_full():  # A form's file is spooled to disk.
        async with request.form(max_files=1, max_fields=10) as form:
            if isinstance(file := form.get("file"), UploadFile) and len(form) == 1:
                return await file.read()
    raise Invalid("invalid_input", msg("A form holds only `file`. Options go in the query."))


@router.get("/past-imports", dependencies=[scope(FARM_READ)])
async def list_past_imports(ctx: Ctx, query: Annotated[PageQuery, Query()]) -> Page[history.Import]:
    """List the imports that added or changed something, newest first."""
    return await history.page(ctx, query)


@owners.post("/past-imports/{id}/undo", dependencies=[scope(FARM_MANAGE)])
async def undo_import(ctx: WriteCtx, id: UUID) -> history.Import:
    """Delete what an import added and put back what it changed, unless records depend on it."""
    return await history.undo(ctx, id)


@router.get("/imports", dependencies=[scope(FARM_READ)])
async def list_import_kinds() -> Page[ImportableKind]:
    """List what can be imported, in the order to import it, with the fields that `map` takes."""
    return Page(
        [ImportableKind(kind, imports.fields_of(kind)) for kind in imports.KINDS], True, None
    )


@router.get("/exports", dependencies=[scope(FARM_READ)])
async def list_data_sets(ctx: Ctx) -> Page[DataSet]:
    """List what can be exported."""
    offered = [each for each in exports.offered_to(ctx) if each is not exports.WHOLE_FARM]
    return Page([DataSet(each.name, str(each.about), each.dated) for each in offered], True, None)


@router.get("/export-link", dependencies=[scope(FARM_READ)])
async def prepare_export(ctx: Ctx, query: Annotated[ExportChoice, Query()]) -> PreparedExport:
    """Get the address of a download for a browser, which asks for a sign-in."""
    return await prepare(ctx, query)


@router.get(
    "/exports/{data_set}",
    dependencies=[scope(FARM_READ)],
    response_class=StreamingResponse,
    responses={200: {"content": dict.fromkeys(MEDIA_TYPES.values(), _FILE)}},
)
async def export_data_set(
    ctx: Ctx, data_set: str, options: Annotated[exports.ExportOptions, Query()]
) -> StreamingResponse:
    """Download one data set or, as `all`, the whole farm from one snapshot."""
    download = await exports.export_file(ctx, data_set, options)
    return StreamingResponse(download.chunks(), 200, download.headers, download.media_type)
