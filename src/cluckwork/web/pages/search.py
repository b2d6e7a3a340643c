"""One box that finds customers, orders and payments. Each list does its own searching."""

import re
from contextlib import suppress
from typing import Any

from fastapi import Response
from pydantic import ValidationError

from cluckwork.commerce.customers import Customer, CustomerQuery, customers
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import takings
from cluckwork.core.access import SALES_ACCESS, SALES_FLOW
from cluckwork.core.context import Context
from cluckwork.core.errors import NotFound
from cluckwork.core.inputs import Input, Name
from cluckwork.core.paging import Page
from cluckwork.web.forms import RequestForm
from cluckwork.web.pages.records import reading
from cluckwork.web.routing import page_router

RESULTS_OF_A_KIND = 20

router = page_router()


class _Search(Input):
    q: Name | None = None


@router.get("/search", dependencies=reading(SALES_FLOW))
async def search_page(form: RequestForm) -> Response:
    return form.show("search.html", found=await form.find(_search, _Search))


async def _search(ctx: Context, search: _Search) -> dict[str, Page[Any]] | None:
    """A page for each kind that has a match."""
    if not (text := search.q):
        return None
    found: dict[str, Page[Any]] = {"customer": await _customers(ctx, text)}
    # Looking for part of a number reads every order and payment, which a plain name is spared.
    if found["customer"].items and not re.search(r"\d", text):
        return found
    with suppress(NotFound):
        query = orders.OrderQuery(order=text, limit=RESULTS_OF_A_KIND)
        found["sales_order"] = await orders.page(ctx, query)
    if ctx.caller.may(SALES_ACCESS):
        paid = takings.PaymentQuery(reference=text, limit=RESULTS_OF_A_KIND)
        found["payment"] = await takings.page(ctx, paid)
    return {kind: page for kind, page in found.items() if page.items}


async def _customers(ctx: Context, text: str) -> Page[Customer]:
    by_name = await customers.page(ctx, CustomerQuery(search=text, limit=RESULTS_OF_A_KIND))
    if re.fullmatch(r"[\d\s()+./-]+", text):
        with suppress(ValidationError):  # Too few digits.
            by_phone = await customers.page(ctx, CustomerQuery(phone=text, limit=RESULTS_OF_A_KIND))
            by_phone.items += [each for each in by_name.items if each not in by_phone.items]
            by_phone.complete &= by_name.complete
            return by_phone
    return by_name
