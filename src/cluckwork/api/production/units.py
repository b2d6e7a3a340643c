from cluckwork.api.registers import add_register_routes
from cluckwork.api.routing import rest_router
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.production.units import NewUnit, UnitPatch, units

router = rest_router("Units")

add_register_routes(
    router, units, NewUnit, UnitPatch, readers=ANY_ROLE, writers=ADMIN_ONLY, write_scope=FARM_MANAGE
)
