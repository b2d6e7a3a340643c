"""Products."""

from typing import Any

from cluckwork.commerce.products import NewProduct, ProductPatch, products
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.context import Context
from cluckwork.production.grades import grades
from cluckwork.production.units import units
from cluckwork.web.choices import unarchived
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.pages.tax import rates_in_use
from cluckwork.web.routing import page_router

router = page_router()


async def _choices(ctx: Context) -> dict[str, Any]:
    return {
        "grades": await unarchived(ctx, grades),
        "units": await unarchived(ctx, units),
        **await rates_in_use(ctx),
    }


add_named_pages(router, products, NewProduct, ProductPatch, ADMIN_ONLY, for_form=_choices)
