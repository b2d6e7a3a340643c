"""The REST routes, one router for each noun."""

from cluckwork.api import commerce, farm, oversight, production

ROUTERS = [farm.router, *commerce.ROUTERS, *production.ROUTERS, oversight.router]
