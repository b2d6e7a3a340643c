"""What a form offers to choose from."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar
from uuid import UUID

from cluckwork.commerce.customers import customers
from cluckwork.core.context import Context
from cluckwork.core.inputs import Input
from cluckwork.core.named import NamedRecords, NameQuery
from cluckwork.core.paging import Page
from cluckwork.web.forms import Form

PAGE_ROWS = 100
MAX_ROWS = 500

AnyPage = TypeVar("AnyPage", bound=Page[Any])


class _Pick(Input):
    customer_id: UUID


async def long_page(
    read: Callable[[str | None], Awaitable[AnyPage]], cursor: str | None = None
) -> AnyPage:
    """Several of a service's pages as one, for a list that is of little use in parts."""
    page = await read(cursor)
    while page.next_cursor and len(page.items) < MAX_ROWS:
        earlier, page = page.items, await read(page.next_cursor)
        page.items[:0] = earlier
    return page


async def unarchived(ctx: Context, records: NamedRecords[Any]) -> list[Any]:
    """All of them, since a record that is not offered cannot be chosen."""
    page = await records.page(ctx, NameQuery(limit=PAGE_ROWS))
    found = page.items
    while page.next_cursor:
        page = await records.page(ctx, NameQuery(limit=PAGE_ROWS, cursor=page.next_cursor))
        found += page.items
    return found


async def picked_customer(form: Form) -> dict[str, str]:
    """The `customer` of an input: the one that was chosen, unless another name was typed since.

    There may be too many to list, so a name is typed. The service answers one that is not exactly
    one customer with candidates, and the form offers those as `customer_id`.
    """
    typed = form.typed
    if typed.get("customer_id") and typed.get("customer") == typed.get("customer_was"):
        with form.keeping_refusal():
            customer = await customers.get(form.ctx, form.read(_Pick).customer_id)
            typed["customer"] = typed["customer_was"] = customer.name
        return {"customer": typed["customer_id"]}
    typed.pop("customer_id", None)
    return {"customer": typed["customer"]} if typed.get("customer") else {}
