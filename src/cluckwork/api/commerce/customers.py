from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import rest_router
from cluckwork.commerce.customers import CustomerPatch, CustomerQuery, NewCustomer, customers
from cluckwork.core.access import SALES_FLOW

router = rest_router("Customers")

add_named_routes(
    router,
    customers,
    NewCustomer,
    CustomerPatch,
    writers=SALES_FLOW,
    query=CustomerQuery,
)
