"""Recording a payment, with the same key, locks, allocations, totals and audit event."""

import hashlib
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import func, literal_column, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import joinedload
from uuid_utils.compat import uuid7

from benchmarks.baselines.callers import Caller
from benchmarks.baselines.models import (
    AccountDay,
    AccountMovement,
    Allocation,
    AuditEvent,
    Balance,
    Farm,
    IdempotencyKey,
    Order,
    Payment,
    PaymentTotal,
    Session,
)
from benchmarks.baselines.replies import Applied, Receipt
from cluckwork.commerce.cashbook.accounts import CASH_BOX

_AUDITED = {"kind", "customer_id", "customer", "payment_date", "amount", "method", "status"}


async def record(
    caller: Caller, customer_id: UUID, amount: Decimal, method: str, key: str
) -> Receipt:
    caller.require("sales:write")
    arguments_hash = hashlib.sha256(f"{customer_id} {amount} {method}".encode()).digest()
    claim = {"farm_id": caller.farm_id, "user_id": caller.user_id, "operation": "pay", "key": key}
    async with Session.begin() as session:
        claimed = await session.scalar(
            insert(IdempotencyKey)
            .values(**claim, arguments_hash=arguments_hash)
            .on_conflict_do_nothing()
            .returning(IdempotencyKey)
        )
        if claimed is None:
            earlier = await session.get_one(IdempotencyKey, claim)
            if earlier.arguments_hash != arguments_hash:
                raise ValueError("This key was used with other arguments.")
            return Receipt.model_validate_json(earlier.result).model_copy(update={"replayed": True})
        receipt = await _pay(session, caller, customer_id, amount, method)
        session.add(_audit_event(caller, receipt))
        claimed.result = receipt.model_dump_json().encode()
        await _check_period_is_open(session, caller, receipt.payment_date)
        return receipt


async def _pay(
    session: AsyncSession, caller: Caller, customer_id: UUID, amount: Decimal, method: str
) -> Receipt:
    balance = await session.get_one(
        Balance,
        (caller.farm_id, customer_id),
        options=[joinedload(Balance.customer, innerjoin=True)],
        with_for_update={"of": Balance, "key_share": True},
    )
    minor, owed = int(amount.scaleb(caller.digits)), -balance.standing_minor
    if not 0 < minor <= owed or minor != amount.scaleb(caller.digits):
        raise ValueError("The amount must be exact, and no more than is owed.")
    payment = Payment(
        farm_id=caller.farm_id,
        id=uuid7(),
        customer_id=customer_id,
        kind="payment",
        payment_date=caller.today(),
        amount_minor=minor,
        unapplied_minor=0,
        method=method,
    )
    applied = await _allocate(session, caller, payment)
    balance.paid_minor += minor
    await _count(session, payment)
    return Receipt(
        id=payment.id,
        kind=payment.kind,
        customer_id=customer_id,
        customer=balance.customer.name,
        payment_date=payment.payment_date,
        amount=caller.money(minor),
        method=method,
        status="recorded",
        voided=False,
        order_id=None,
        allocations=applied,
        allocation_count=len(applied),
        customer_outstanding=caller.money(owed - minor),
        customer_credit=caller.money(0),
    )


async def _allocate(session: AsyncSession, caller: Caller, payment: Payment) -> list[Applied]:
    # A literal zero, so that a prepared statement can use the partial index of open orders.
    next_due = (
        select(Order)
        .where(Order.farm_id == caller.farm_id, Order.customer_id == payment.customer_id)
        .where(Order.open_minor > literal_column("0"))
        .order_by(Order.due_date, Order.order_date, Order.id)
        .limit(16)
    )
    applied, left = [], payment.amount_minor
    while left:
        for order in await session.scalars(next_due):
            if not (part := min(left, order.open_minor)):
                break
            left -= part
            order.open_minor -= part
            session.add(
                Allocation(
                    farm_id=caller.farm_id,
                    debt_id=order.id,
                    payment=payment,
                    counts_from=payment.payment_date,
                    named=False,
                    amount_minor=part,
                    customer_id=payment.customer_id,
                    debt_date=order.order_date,
                    due_date=order.due_date,
                    payment_date=payment.payment_date,
                )
            )
            applied.append(
                Applied(
                    order_id=order.id,
                    reference=order.reference,
                    amount=caller.money(part),
                    outstanding=caller.money(order.open_minor),
                    invoice_number=order.invoice_number,
                )
            )
    return applied


async def _count(session: AsyncSession, payment: Payment) -> None:
    """Move the cash box, and add to its day and to the farm's takings."""
    farm = {"farm_id": payment.farm_id}
    day = farm | {"account_id": CASH_BOX, "day": payment.payment_date}
    group = farm | {"kind": "payment", "method": payment.method, "status": "recorded"}
    with session.no_autoflush:
        its_day = await _unlocked(session, AccountDay, day, net_minor=0)
        takings = await _unlocked(session, PaymentTotal, group, amount_minor=0)
    its_day.net_minor += payment.amount_minor
    takings.amount_minor += payment.amount_minor
    session.add(
        AccountMovement(
            **day,
            record_id=payment.id,
            incoming=True,
            kind="payment",
            amount_minor=payment.amount_minor,
        )
    )


async def _unlocked(session: AsyncSession, total: Any, key: dict[str, Any], **empty: int) -> Any:
    """As in Cluckwork, a total may have several rows, so that payments do not queue for it."""
    free = select(total).filter_by(**key).limit(1).with_for_update(skip_locked=True, key_share=True)
    if not (row := await session.scalar(free)):
        session.add(row := total(id=uuid7(), **key, **empty))
    return row


async def _check_period_is_open(session: AsyncSession, caller: Caller, day: date) -> None:
    lock = func.hashtextextended(f"{caller.farm_id} postings", 0)
    await session.execute(select(func.pg_advisory_xact_lock_shared(lock)))
    through = await session.scalar(select(Farm.closed_through).where(Farm.id == caller.farm_id))
    if through and day <= through:
        raise ValueError("The books are closed.")


def _audit_event(caller: Caller, receipt: Receipt) -> AuditEvent:
    return AuditEvent(
        farm_id=caller.farm_id,
        id=uuid7(),
        kind="payment",
        record_id=receipt.id,
        action="created",
        user_id=caller.user_id,
        user_name=caller.name,
        via="personal_token",
        token_id=caller.token_id,
        after=receipt.model_dump(mode="json", include=_AUDITED),
    )
