from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import rest_router
from cluckwork.commerce.tax_rates import NewTaxRate, TaxRatePatch, tax_rates
from cluckwork.core.access import ADMIN_ONLY

router = rest_router("Tax")

add_named_routes(router, tax_rates, NewTaxRate, TaxRatePatch, writers=ADMIN_ONLY)
