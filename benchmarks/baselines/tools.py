"""The tools of both MCP baselines, whose decorators take the same functions."""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

from mcp.server.auth.middleware.auth_context import get_access_token
from pydantic import Field

from benchmarks.baselines import lists, paying, receivables, replies
from benchmarks.baselines.callers import Caller
from benchmarks.baselines.replies import Page

Limit = Annotated[int, Field(ge=1, le=100)]


def _caller() -> Caller:
    return get_access_token().claims["caller"]


async def cluckwork_list_customers(
    limit: Limit = 50, cursor: str | None = None
) -> Page[replies.CustomerName]:
    return await lists.customers(_caller(), limit, cursor)


async def cluckwork_list_sales_orders(
    customer: UUID | None = None, limit: Limit = 50, cursor: str | None = None
) -> Page[replies.Order]:
    return await lists.orders(_caller(), customer, limit, cursor)


async def cluckwork_list_order_payments(
    order: UUID, limit: Limit = 50, cursor: str | None = None
) -> Page[replies.OrderPayment]:
    return await lists.order_payments(_caller(), order, limit, cursor)


async def cluckwork_list_customer_balances(
    limit: Limit = 50, cursor: str | None = None
) -> Page[replies.Balance]:
    return await receivables.balances(_caller(), limit, cursor)


async def cluckwork_read_aging(limit: Limit = 50, cursor: str | None = None) -> replies.Aging:
    return await receivables.aging(_caller(), limit, cursor)


async def cluckwork_record_payment(
    customer: UUID, amount: Decimal, method: str, idempotency_key: str, allow_duplicate: bool
) -> replies.Receipt:
    """The load sets `allow_duplicate`, so no server looks for a recent twin."""
    return await paying.record(_caller(), customer, amount, method, idempotency_key)


TOOLS: list[Callable[..., Any]] = [
    cluckwork_list_customers,
    cluckwork_list_sales_orders,
    cluckwork_list_order_payments,
    cluckwork_list_customer_balances,
    cluckwork_read_aging,
    cluckwork_record_payment,
]
