"""The farm's own settings, its products, grades and units, and how to connect an assistant."""

from dataclasses import asdict
from typing import Any

from fastapi import Request, Response

from cluckwork.commerce.products import NewProduct, ProductPatch, products
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE, OWNER_ONLY
from cluckwork.core.context import Context
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import farms
from cluckwork.production.grades import GradePatch, NewGrade, grades
from cluckwork.production.units import NewUnit, UnitPatch, units
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import Filled, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.pages.registers import add_register_pages
from cluckwork.web.rendering import render
from cluckwork.web.routing import page_router

router = page_router()


@router.get("/settings", dependencies=reading(ANY_ROLE))
async def settings_page(request: Request) -> Response:
    return render(request, "settings/index.html")


@form_page(router, "/settings/farm", OWNER_ONLY, FARM_MANAGE)
async def update_farm(form: Filled) -> Response:
    if form.sent:
        with form.keeping_refusal():
            await farms.update(form.once, form.read(farms.FarmPatch))
            return done("/settings/farm")
    form.prefill(**asdict(await farms.get(form.ctx)))
    return form.show("settings/farm.html")


@router.get("/settings/assistant", dependencies=reading(ANY_ROLE))
async def assistant_page(request: Request) -> Response:
    return render(request, "settings/assistant.html", url=runtime_of(request).public_url)


async def _grades_and_units(ctx: Context) -> dict[str, Any]:
    return {"grades": await unarchived(ctx, grades), "units": await unarchived(ctx, units)}


add_register_pages(
    router, products, NewProduct, ProductPatch, ADMIN_ONLY, for_form=_grades_and_units
)
add_register_pages(router, grades, NewGrade, GradePatch, ADMIN_ONLY)
add_register_pages(router, units, NewUnit, UnitPatch, ADMIN_ONLY)
