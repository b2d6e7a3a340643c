"""Server-rendered pages."""

from fastapi import APIRouter

from cluckwork.web import assets, pages, sign_in

ROUTERS: list[APIRouter] = [
    assets.router,
    sign_in.public,
    sign_in.router,
    *pages.ROUTERS,
]
