from cluckwork.api.registers import add_register_routes
from cluckwork.api.routing import rest_router
from cluckwork.commerce.customers import CustomerPatch, NewCustomer, customers
from cluckwork.core.access import SALES_FLOW, SALES_WRITE

router = rest_router("Customers")

add_register_routes(
    router,
    customers,
    NewCustomer,
    CustomerPatch,
    readers=SALES_FLOW,
    writers=SALES_FLOW,
    write_scope=SALES_WRITE,
)
