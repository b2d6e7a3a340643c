"""The REST routes, one router for each noun."""

from cluckwork.api import commerce, farm, oversight, production, transfer

ROUTERS = [farm.router, *commerce.ROUTERS, *production.ROUTERS, oversight.router, transfer.router]
