from typing import Annotated

from fastapi import Query

from cluckwork.api.named import add_named_routes
from cluckwork.api.routing import Ctx, rest_router
from cluckwork.commerce.tax_rates import NewTaxRate, TaxRatePatch, tax_rates
from cluckwork.core.access import ADMIN_ONLY, FARM_READ, SALES_ACCESS
from cluckwork.core.inputs import Dates
from cluckwork.costs import tax_summary
from cluckwork.http.access import role, scope

router = rest_router("Tax")

add_named_routes(router, tax_rates, NewTaxRate, TaxRatePatch, writers=ADMIN_ONLY)


@router.get("/reports/tax", dependencies=[role(SALES_ACCESS), scope(FARM_READ)])
async def read_tax_summary(ctx: Ctx, query: Annotated[Dates, Query()]) -> tax_summary.TaxSummary:
    """Read net and tax by rate: on sales less credit notes and, with `costs:read`, on purchases."""
    return await tax_summary.read(ctx, query)
