"""The REST routes, one router for each noun."""

from cluckwork.api import commerce, farm, production

ROUTERS = [farm.router, *commerce.ROUTERS, *production.ROUTERS]
