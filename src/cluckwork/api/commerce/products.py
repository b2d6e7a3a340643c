from cluckwork.api.registers import add_register_routes
from cluckwork.api.routing import rest_router
from cluckwork.commerce.products import NewProduct, ProductPatch, products
from cluckwork.core.access import ADMIN_ONLY, ANY_ROLE, FARM_MANAGE

router = rest_router("Products")

add_register_routes(
    router,
    products,
    NewProduct,
    ProductPatch,
    readers=ANY_ROLE,
    writers=ADMIN_ONLY,
    write_scope=FARM_MANAGE,
)
