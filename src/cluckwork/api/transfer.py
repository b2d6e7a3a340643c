from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.responses import StreamingResponse
from starlette.datastructures import UploadFile

from cluckwork.api.routing import Ctx, RestRoute, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Name
from cluckwork.core.paging import Page
from cluckwork.http.access import role, scope
from cluckwork.http.bodies import BoundedRequest
from cluckwork.transfer import exports, imports
from cluckwork.transfer.exports.service import MEDIA_TYPES
from cluckwork.transfer.imports.job import OPTION_HELP, DateOrder, DecimalMark, Mappings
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


# Spelled out, because FastAPI lets a query model share the query with nothing, not even dry_run.
async def _options(
    map: Annotated[Mappings, Query(description=OPTION_HELP["map"], default_factory=list)],
    date_order: Annotated[DateOrder | None, Query(description=OPTION_HELP["date_order"])] = None,
    decimal: Annotated[DecimalMark | None, Query(description=OPTION_HELP["decimal"])] = None,
    sheet: Annotated[Name | None, Query(description=OPTION_HELP["sheet"])] = None,
    flock: Annotated[Name | None, Query(description=OPTION_HELP["flock"])] = None,
) -> imports.ImportOptions:
    return imports.ImportOptions(
        map=map, date_order=date_order, decimal=decimal, sheet=sheet, flock=flock
    )


router = rest_router("Import and export", role(ADMIN_ONLY), route_class=UploadRoute)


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
    async with request.form(max_files=1, max_fields=10) as form:
        if isinstance(file := form.get("file"), UploadFile) and len(form) == 1:
            return await file.read()
    raise Invalid("invalid_input", "A form holds only `file`. Options go in the query.")


@router.get("/imports", dependencies=[scope(FARM_READ)])
async def list_import_kinds() -> Page[ImportableKind]:
    """List what can be imported, in the order to import it, with the fields that `map` takes."""
    return Page(
        [ImportableKind(kind, imports.fields_of(kind)) for kind in imports.KINDS], True, None
    )


@router.get("/exports", dependencies=[scope(FARM_READ)])
async def list_data_sets() -> Page[DataSet]:
    """List what can be exported."""
    items = [
        DataSet(n, str(each.about), bool(each.dated_by)) for n, each in exports.DATA_SETS.items()
    ]
    return Page(items, True, None)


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
