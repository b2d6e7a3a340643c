"""Tax rates, and the tax of a period."""

from typing import Any

from fastapi import Response

from cluckwork.commerce.tax_rates import NewTaxRate, TaxRatePatch, tax_rates
from cluckwork.core.access import ADMIN_ONLY, SALES_ACCESS
from cluckwork.core.context import Context
from cluckwork.core.inputs import Dates
from cluckwork.costs import tax_summary
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import RequestForm
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import page_router

router = page_router()


async def rates_in_use(ctx: Context) -> dict[str, Any]:
    """For a form that shows its tax fields only on a farm with rates."""
    return {"tax_rates": await unarchived(ctx, tax_rates)}


add_named_pages(router, tax_rates, NewTaxRate, TaxRatePatch, ADMIN_ONLY)


@router.get("/tax", dependencies=reading(SALES_ACCESS))
async def tax_page(form: RequestForm) -> Response:
    return form.show("tax_rate/summary.html", summary=await form.find(tax_summary.read, Dates))
