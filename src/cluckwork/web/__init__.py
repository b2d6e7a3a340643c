"""Server-rendered pages."""

from fastapi import APIRouter

from cluckwork.web import apps, assets, pages, sign_in

ROUTERS: list[APIRouter] = [
    assets.router,
    sign_in.public,
    sign_in.router,
    apps.router,
    *pages.ROUTERS,
]
