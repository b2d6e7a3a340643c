from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import rest_router
from cluckwork.commerce.products import NewProduct, ProductPatch, products
from cluckwork.core.access import ADMIN_ONLY

router = rest_router("Products")

add_named_routes(
    router,
    products,
    NewProduct,
    ProductPatch,
    writers=ADMIN_ONLY,
)
