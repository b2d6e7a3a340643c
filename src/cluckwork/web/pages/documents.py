"""Each document's page and PDF, sharing it, and the logo."""

from typing import Annotated
from uuid import UUID

import limits
from fastapi import Request, Response
from starlette.datastructures import UploadFile

from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, SALES_ACCESS, SALES_FLOW, SALES_WRITE
from cluckwork.core.errors import Invalid, NotFound
from cluckwork.core.inputs import Dates
from cluckwork.core.messages import msg
from cluckwork.documents import logo
from cluckwork.documents import reading as documents
from cluckwork.documents.catalogue import PAPERS, Paper
from cluckwork.documents.model import Subject
from cluckwork.documents.pdf.printing import MEDIA_TYPE
from cluckwork.documents.sharing import addresses, links, mailing, reminders, sharing
from cluckwork.http.pdfs import pdf_response, record_in_path
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import farms
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading, show_record
from cluckwork.web.places import path_of
from cluckwork.web.routing import Ctx, Handler, PageRoute, PublicRoute, address_of, page_router

OPENINGS = limits.parse("60/minute")  # From one address.


class PdfRoute(PageRoute):
    def get_route_handler(self) -> Handler:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            response = await handler(request)
            response.headers.update({"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"})
            if response.media_type == MEDIA_TYPE:  # A page's policy can block a browser's viewer.
                response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
            return response

        return handle


class LinkRoute(PdfRoute, PublicRoute):
    pass


router = page_router()
pdfs = page_router(route_class=PdfRoute)
public = page_router(route_class=LinkRoute)


@public.get(addresses.PATH + "/{secret}.pdf")
async def open_shared_document(request: Request, secret: str) -> Response:
    runtime = runtime_of(request)
    await runtime.limiter.hit(OPENINGS, f"links {address_of(request)}")
    return pdf_response(await addresses.open_link(runtime.db, secret))


def _add_pages(paper: Paper) -> None:
    path = f"{path_of(paper.about, '{id}') if paper.about else ''}/{paper.slug}"
    record = record_in_path(paper)

    @pdfs.get(f"{path}.pdf", name=f"{paper.kind}_pdf", dependencies=reading(paper.policy))
    async def print_document(form: RequestForm, of: Annotated[UUID | None, record]) -> Response:
        with form.keeping_refusal():
            subject = Subject(of, form.read(Dates))
            return pdf_response(await documents.pdf(form.ctx, paper.kind, subject))
        assert form.refusal
        raise form.refusal

    @form_page(router, f"{path}/share", paper.policy, SALES_WRITE, f"share_{paper.kind}")
    async def share_document(form: RequestForm, of: Annotated[UUID | None, record]) -> Response:
        ctx, shared, proof, earlier = form.ctx, None, None, None
        if form.sent:
            with form.keeping_refusal():
                data = form.read(sharing.Share, kind=paper.kind, id=of)
                shared = await sharing.share(form.write_ctx, data)
        with form.keeping_refusal():
            proof = await documents.read(ctx, paper.kind, Subject(of, form.read(Dates)))
            form.prefill(date_from=proof.document.date_from, date_to=proof.document.day)
        if isinstance(form.refusal, NotFound):
            raise form.refusal
        if ctx.caller.may(SALES_ACCESS):
            which = {"customer" if paper.about == "customer" else "record_id": of}
            earlier = await links.page(ctx, links.LinkQuery(kind=paper.kind, limit=10, **which))
        return form.show(
            "shared_document/share.html",
            paper=paper,
            of=of,
            proof=proof,
            shared=shared,
            earlier=earlier,
            email=proof and mailing.address_of(proof.document.customer),
            link_days=sharing.LINK_DAYS,
        )


for _paper in PAPERS.values():
    _add_pages(_paper)


@form_page(router, "/reminders", SALES_ACCESS, SALES_WRITE)
async def send_reminders(form: RequestForm) -> Response:
    form.prefill(min_days_overdue=30)
    outcome = None
    with form.keeping_refusal():
        ctx = form.write_ctx if form.sent else form.ctx.attempting(dry_run=True)
        outcome = await reminders.send(ctx, form.read(reminders.Round))
    return form.show("shared_document/reminders.html", outcome=outcome)


@router.get("/shared-documents", dependencies=reading(SALES_ACCESS))
async def shared_documents_page(form: RequestForm) -> Response:
    page = await form.find(links.page, links.LinkQuery)
    return form.show("shared_document/list.html", page=page, kinds=list(PAPERS))


@router.get("/shared-documents/{id}", dependencies=reading(SALES_ACCESS))
async def shared_document_page(form: RequestForm, id: UUID) -> Response:
    link = await links.get(form.ctx, id)
    return await show_record(form, links.KIND.name, link, paper=PAPERS[link.kind])


@form_page(router, "/settings/documents", ADMIN_ONLY, FARM_MANAGE)
async def change_logo(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            file = form.fields.get("file")
            if form.typed.get("remove"):
                await logo.remove(form.write_ctx)
            elif isinstance(file, UploadFile) and file.filename:
                await logo.replace(form.write_ctx, await file.read())
            else:
                raise Invalid("no_file", msg("Choose a picture."))
            return done("/settings/documents")
    farm, has_logo = await farms.get(form.ctx), bool(await logo.read(form.ctx))
    return form.show("settings/documents.html", farm=farm, has_logo=has_logo)


@router.get("/logo.png", dependencies=reading(SALES_FLOW))
async def logo_picture(ctx: Ctx) -> Response:
    if png := await logo.read(ctx):
        return Response(png, media_type="image/png")
    raise NotFound(msg("logo"), msg("Add one in Settings."))
