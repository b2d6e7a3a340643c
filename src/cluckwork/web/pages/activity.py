"""The audit trail: who did what, and through which app."""

from fastapi import Response

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.messages import msg
from cluckwork.core.translation import define_words
from cluckwork.oversight import labels, trail, trail_search
from cluckwork.oversight.kinds import AUDITED_KINDS
from cluckwork.web.forms import RequestForm
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import page_router

router = page_router()

define_words(spreadsheet=msg("spreadsheet"), books=msg("books"))


@router.get("/activity", dependencies=reading(ADMIN_ONLY))
async def activity_page(form: RequestForm) -> Response:
    page = await form.find(trail.page, trail.TrailQuery, limit=30)
    named = await labels.read(form.ctx, page.items if page else [])
    return form.show(
        "activity.html",
        page=page,
        labels=named,
        kinds=list(AUDITED_KINDS),
        searched=trail_search.MAX_OF_A_KIND,
    )
