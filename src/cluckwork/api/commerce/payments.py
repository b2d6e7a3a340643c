from typing import Annotated
from uuid import UUID

from fastapi import Query

from cluckwork.api.routing import Ctx, WriteCtx, rest_router
from cluckwork.commerce import merging
from cluckwork.commerce.payments import (
    credit_notes,
    opening,
    receiving,
    records,
    refunds,
    takings,
    write_offs,
)
from cluckwork.commerce.payments.recording import Receipt
from cluckwork.core.access import ADMIN_ONLY, FARM_READ, SALES_ACCESS, SALES_WRITE
from cluckwork.core.paging import Page, PageQuery
from cluckwork.http.access import role, scope

router = rest_router("Payments")
READING = [role(SALES_ACCESS), scope(FARM_READ)]
TAKING = [role(SALES_ACCESS), scope(SALES_WRITE)]
CORRECTING = [role(ADMIN_ONLY), scope(SALES_WRITE)]


@router.get("/payments", dependencies=READING)
async def list_payments(
    ctx: Ctx, query: Annotated[takings.PaymentQuery, Query()]
) -> takings.Payments:
    """List payments, credit notes and refunds, newest first, with totals for the whole filter."""
    return await takings.page(ctx, query)


@router.get("/payments/{id}", dependencies=READING)
async def get_payment(ctx: Ctx, id: UUID) -> records.Payment:
    """Read one payment, credit note or refund."""
    return await records.get(ctx, id)


@router.get("/sales/{id}/payments", dependencies=READING)
async def list_order_payments(
    ctx: Ctx, id: UUID, query: Annotated[PageQuery, Query()]
) -> Page[records.OrderPayment]:
    """List what was applied to an order, oldest first, voided payments included."""
    return await records.list_for_order(ctx, id, query)


@router.post("/sales/{id}/payments", status_code=201, dependencies=TAKING)
async def pay_order(ctx: WriteCtx, id: UUID, data: receiving.OrderPaymentInput) -> Receipt:
    """Record a payment against one confirmed order. More than it needs is refused by default."""
    return await receiving.pay(ctx, data, order=id)


@router.post("/customers/{id}/payments", status_code=201, dependencies=TAKING)
async def pay_account(ctx: WriteCtx, id: UUID, data: receiving.CustomerPaymentInput) -> Receipt:
    """Record a payment that settles the customer's open orders, earliest due first."""
    return await receiving.pay(ctx, data, customer=id)


@router.post("/customers/{id}/credit-notes", status_code=201, dependencies=CORRECTING)
async def create_credit_note(ctx: WriteCtx, id: UUID, data: credit_notes.NewCreditNote) -> Receipt:
    """Reduce what a customer owes, by an amount or by the worth of returned goods."""
    return await credit_notes.issue(ctx, id, data)


@router.post("/customers/{id}/refunds", status_code=201, dependencies=CORRECTING)
async def create_refund(ctx: WriteCtx, id: UUID, data: refunds.NewRefund) -> Receipt:
    """Pay a customer's credit back out."""
    return await refunds.issue(ctx, id, data)


@router.post("/customers/{id}/write-offs", status_code=201, dependencies=CORRECTING)
async def create_write_off(ctx: WriteCtx, id: UUID, data: write_offs.NewWriteOff) -> Receipt:
    """Settle a debt that will not be paid. It is a cost, and sales stay as they were."""
    return await write_offs.issue(ctx, id, data)


@router.post("/opening-balances", status_code=201, dependencies=CORRECTING)
async def record_opening_balances(
    ctx: WriteCtx, data: opening.NewOpeningBalances
) -> opening.OpeningBalances:
    """Bring in what customers owed, or had in credit, before these books. It is no sale."""
    return await opening.record(ctx, data)


@router.post("/customers/merge", dependencies=CORRECTING)
async def merge_customers(ctx: WriteCtx, data: merging.Merge) -> merging.Merged:
    """Move everything of one customer to another, which the first one's id and name then find."""
    return await merging.merge(ctx, data)
