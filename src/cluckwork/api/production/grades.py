from cluckwork.api.registers import add_register_routes
from cluckwork.api.routing import rest_router
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE
from cluckwork.production.grades import GradePatch, NewGrade, grades

router = rest_router("Grades")

add_register_routes(
    router,
    grades,
    NewGrade,
    GradePatch,
    readers=ANY_ROLE,
    writers=ADMIN_ONLY,
    write_scope=FARM_MANAGE,
)
