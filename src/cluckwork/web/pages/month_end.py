"""Last month's reports, closing the books, and reopening them."""

from datetime import timedelta

from fastapi import Response

from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE
from cluckwork.oversight import closed_periods
from cluckwork.web.choices import unarchived
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.routing import page_router

router = page_router()


@form_page(router, "/month-end", ADMIN_ONLY, FARM_MANAGE)
async def close_books(form: RequestForm) -> Response:
    if form.sent:
        with form.keeping_refusal():
            await closed_periods.close(form.write_ctx, form.read(closed_periods.Closing))
            return done("/month-end")
    last = form.ctx.farm.today().replace(day=1) - timedelta(1)
    form.prefill(through=last)
    charges_tax = bool(await unarchived(form.ctx, tax_rates))
    return form.show(
        "month_end.html", first=last.replace(day=1), last=last, charges_tax=charges_tax
    )
