"""The farm's own settings, and how to connect an assistant."""

from dataclasses import asdict

from fastapi import Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_MANAGE, OWNER_ONLY
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import farms
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.rendering import render
from cluckwork.web.routing import page_router

router = page_router()


@router.get("/settings", dependencies=reading(ANY_ROLE))
async def settings_page(request: Request) -> Response:
    return render(request, "settings/index.html")


@form_page(router, "/settings/farm", OWNER_ONLY, FARM_MANAGE)
async def update_farm(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            await farms.update(form.write_ctx, form.read(farms.FarmPatch))
            return done("/settings/farm")
    form.prefill(**asdict(await farms.get(form.ctx)))
    return form.show("settings/farm.html")


@router.get("/settings/assistant", dependencies=reading(ANY_ROLE))
async def assistant_page(request: Request) -> Response:
    return render(request, "settings/assistant.html", url=runtime_of(request).public_url)
