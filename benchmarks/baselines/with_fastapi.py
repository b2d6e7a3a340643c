"""Baseline: plain FastAPI."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, FastAPI, HTTPException, Query
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from benchmarks.baselines import lists, replies
from benchmarks.baselines.callers import Caller, authenticate
from benchmarks.baselines.replies import Page


async def _caller(bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> Caller:
    if caller := await authenticate(bearer.credentials, "api"):
        return caller
    raise HTTPException(401)


Who = Annotated[Caller, Depends(_caller)]
Limit = Annotated[int, Query(ge=1, le=100)]

app = FastAPI()


@app.get("/api/v1/customers")
async def list_customers(
    caller: Who, limit: Limit = 50, cursor: str | None = None
) -> Page[replies.FullCustomer]:
    return await lists.customers(caller, limit, cursor, full=True)


@app.get("/api/v1/sales")
async def list_sales_orders(
    caller: Who, customer_id: UUID | None = None, limit: Limit = 50, cursor: str | None = None
) -> Page[replies.FullOrder]:
    return await lists.orders(caller, customer_id, limit, cursor, full=True)


@app.get("/api/v1/sales/{id}/payments")
async def list_order_payments(
    caller: Who, id: UUID, limit: Limit = 50, cursor: str | None = None
) -> Page[replies.FullOrderPayment]:
    return await lists.order_payments(caller, id, limit, cursor, full=True)
