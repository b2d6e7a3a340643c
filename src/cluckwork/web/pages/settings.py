"""The farm's own settings, and how to connect an assistant."""

from dataclasses import asdict
from functools import cache
from zoneinfo import available_timezones

import babel
from babel.languages import get_official_languages
from babel.localedata import exists
from fastapi import Request, Response

from cluckwork.core.access import ANY_ROLE, FARM_MANAGE, OWNER_ONLY
from cluckwork.db.backups import status
from cluckwork.http.runtime import runtime_of
from cluckwork.identity import farms
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.rendering import render
from cluckwork.web.routing import Ctx, page_router

# The database also has older names for the same zones, such as US/Eastern.
_REGIONS = {
    "Africa",
    "America",
    "Antarctica",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
}

router = page_router()


@router.get("/settings", dependencies=reading(ANY_ROLE))
async def settings_page(request: Request, ctx: Ctx) -> Response:
    backups = await status.read(ctx.db) if ctx.caller.may(OWNER_ONLY) else None
    return render(request, "settings/index.html", backups=backups)


@form_page(router, "/settings/farm", OWNER_ONLY, FARM_MANAGE)
async def update_farm(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            await farms.update(form.write_ctx, form.read(farms.FarmPatch))
            return done("/settings/farm")
    form.prefill(**asdict(await farms.get(form.ctx)))
    return form.show("settings/farm.html", time_zones=_time_zones(), locales=_locales())


@router.get("/settings/assistant", dependencies=reading(ANY_ROLE))
async def assistant_page(request: Request) -> Response:
    return render(request, "settings/assistant.html", url=runtime_of(request).public_url)


@cache
def _time_zones() -> list[tuple[str, str]]:
    places = (zone for zone in available_timezones() if zone.partition("/")[0] in _REGIONS)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *sorted(places)]]


@cache
def _locales() -> list[tuple[str, str]]:
    """Each country's official languages. Loading every locale would take seconds."""
    english = babel.Locale("en")
    named = {
        code: f"{english.languages[language]} ({country})"
        for territory, country in english.territories.items()
        for language in get_official_languages(territory, regional=True, de_facto=True)
        if language in english.languages and exists(code := f"{language}_{territory}")
    }
    return sorted(named.items(), key=lambda each: each[1])
