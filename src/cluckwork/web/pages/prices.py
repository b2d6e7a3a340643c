"""Dated prices: the list's, and each customer's own."""

from fastapi import Response

from cluckwork.commerce import price_list
from cluckwork.commerce.products import products
from cluckwork.core.access import ADMIN_ONLY, FARM_MANAGE, SALES_FLOW
from cluckwork.web.choices import picked_customer, unarchived
from cluckwork.web.forms import RequestForm, done, form_page
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import page_router

router = page_router()


@router.get("/settings/prices", dependencies=reading(SALES_FLOW))
async def prices_page(form: RequestForm) -> Response:
    page = await form.find(price_list.page, price_list.PriceQuery, **await picked_customer(form))
    return form.show(
        "product/prices.html", page=page, products=await unarchived(form.ctx, products)
    )


@form_page(router, "/settings/prices/new", ADMIN_ONLY, FARM_MANAGE)
async def save_price(form: RequestForm) -> Response:
    customer = await picked_customer(form)
    if form.sent:
        action = form.typed.get("action")
        instead = {action: True, "price": None} if action in ("back_to_list", "remove") else {}
        with form.keeping_refusal():
            item = form.read(price_list.NewPrice, **customer, **instead)
            await price_list.save(form.write_ctx, price_list.NewPrices(items=[item]))
            return done("/settings/prices")
    return form.show("product/price_form.html", products=await unarchived(form.ctx, products))
