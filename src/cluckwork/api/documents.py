from typing import Annotated
from uuid import UUID

from fastapi import Query, Request, Response

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, FARM_READ, SALES_ACCESS, SALES_WRITE
from cluckwork.core.inputs import Dates
from cluckwork.core.paging import Page
from cluckwork.documents import logo, reading
from cluckwork.documents.catalogue import PAPERS, Paper
from cluckwork.documents.model import Subject
from cluckwork.documents.sharing import links, reminders, sharing
from cluckwork.http.access import role, scope
from cluckwork.http.pdfs import PdfResponse, pdf_response, record_in_path
from cluckwork.oversight.kinds import KINDS

_FILE = {"schema": {"type": "string", "format": "binary"}}

router = rest_router("Documents")


def _add_routes(paper: Paper) -> None:
    path = f"{KINDS[paper.about].api_path}/{{id}}" if paper.about else "/reports"
    path, noun = f"{path}/{paper.slug}", paper.kind.replace("_", " ")
    record = record_in_path(paper)

    async def dated(
        ctx: Ctx, of: Annotated[UUID | None, record], dates: Annotated[Dates, Query()]
    ) -> Response:
        return pdf_response(await reading.pdf(ctx, paper.kind, Subject(of, dates)))

    async def undated(ctx: Ctx, of: Annotated[UUID | None, record]) -> Response:
        return await dated(ctx, of, Dates())

    router.get(
        f"{path}.pdf",
        name=f"print_{paper.kind}",
        description=f"Download the {noun} as a PDF.",
        dependencies=[role(paper.policy), scope(FARM_READ)],
        response_class=PdfResponse,
        responses={200: {"content": {PdfResponse.media_type: _FILE}}},
    )(dated if paper.dates else undated)

    @router.post(
        f"{path}/share",
        name=f"share_{paper.kind}",
        description=f"Make a link to the {noun}, and perhaps mail it. Also needs `farm:read`.",
        status_code=201,
        dependencies=[role(paper.policy), scope(SALES_WRITE)],
    )
    async def share(
        ctx: WriteCtx, of: Annotated[UUID | None, record], data: sharing.Sharing | None = None
    ) -> sharing.Shared:
        how = dict(data or sharing.Sharing())
        return await sharing.share(ctx, sharing.Share(kind=paper.kind, id=of, **how))


for _paper in PAPERS.values():
    _add_routes(_paper)


@router.post("/reminders", status_code=201, dependencies=[role(SALES_ACCESS), scope(SALES_WRITE)])
async def send_reminders(ctx: WriteCtx, data: reminders.Round) -> reminders.Reminders:
    """Remind each customer who is that late. Also needs `farm:read`."""
    return await reminders.send(ctx, data)


@router.get("/shared-documents", dependencies=[role(SALES_ACCESS), scope(FARM_READ)])
async def list_shared_documents(
    ctx: Ctx, query: Annotated[links.LinkQuery, Query()]
) -> Page[links.Link]:
    """List what was shared, newest first, with how its mail went."""
    return await links.page(ctx, query)


@router.get("/shared-documents/{id}", dependencies=[role(SALES_ACCESS), scope(FARM_READ)])
async def get_shared_document(ctx: Ctx, id: UUID) -> links.Link:
    """Read one. Its address is not stored, and so is not shown."""
    return await links.get(ctx, id)


@router.post(
    "/farm/logo",
    dependencies=[role(ADMIN_ONLY), scope(FARM_MANAGE)],
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": dict.fromkeys(("image/png", "image/jpeg", "image/webp"), _FILE),
        }
    },
)
async def replace_logo(request: Request, ctx: WriteCtx) -> logo.Logo:
    """Set the logo on documents to the picture that is sent as the body."""
    return await logo.replace(ctx, await request.body())


@router.delete("/farm/logo", dependencies=[role(ADMIN_ONLY), scope(FARM_MANAGE)])
async def remove_logo(ctx: WriteCtx) -> logo.Logo:
    """Take the logo off documents."""
    return await logo.remove(ctx)
