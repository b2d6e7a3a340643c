"""Recording a payment, with the same idempotency key, lock, allocations and audit event."""

import hashlib
from decimal import Decimal
from uuid import UUID

from sqlalchemy import literal_column, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import joinedload
from uuid_utils.compat import uuid7

from benchmarks.baselines.callers import Caller
from benchmarks.baselines.models import (
    Allocation,
    AuditEvent,
    Balance,
    IdempotencyKey,
    Order,
    Payment,
    Session,
)
from benchmarks.baselines.replies import Applied, Receipt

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
    # A literal zero, so that a prepared statement can use the partial index of open orders.
    open_orders = await session.scalars(
        select(Order)
        .where(Order.farm_id == caller.farm_id, Order.customer_id == customer_id)
        .where(Order.open_minor > literal_column("0"))
        .order_by(Order.due_date, Order.order_date, Order.id)
    )
    shared = {"farm_id": caller.farm_id, "customer_id": customer_id, "payment_date": caller.today()}
    payment = Payment(
        **shared, id=uuid7(), kind="payment", amount_minor=minor, unapplied_minor=0, method=method
    )
    balance.paid_minor += minor
    applied, left = [], minor
    for order in open_orders:
        if not (part := min(left, order.open_minor)):
            break
        left -= part
        order.open_minor -= part
        session.add(
            Allocation(
                **shared,
                payment=payment,
                order_id=order.id,
                amount_minor=part,
                order_date=order.order_date,
                due_date=order.due_date,
            )
        )
        applied.append(
            Applied(
                order_id=order.id,
                reference=order.reference,
                amount=caller.money(part),
                outstanding=caller.money(order.open_minor),
            )
        )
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
