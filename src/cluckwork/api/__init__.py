"""The REST routes, one router for each noun."""

from fastapi import APIRouter

from cluckwork.api import farm, production

ROUTERS: list[APIRouter] = [farm.router, *production.ROUTERS]
