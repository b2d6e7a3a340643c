from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import rest_router
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.production.grades import GradePatch, NewGrade, grades

router = rest_router("Grades")

add_named_routes(
    router,
    grades,
    NewGrade,
    GradePatch,
    writers=ADMIN_ONLY,
)
