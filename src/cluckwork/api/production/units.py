from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import rest_router
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.production.units import NewUnit, UnitPatch, units

router = rest_router("Units")

add_named_routes(router, units, NewUnit, UnitPatch, writers=ADMIN_ONLY)
