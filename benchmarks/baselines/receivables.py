"""Balances and aging, read from the same maintained columns as Cluckwork's."""

from datetime import date
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import Select, Subquery, func, literal_column, null, or_, select, tuple_, union_all
from sqlalchemy.orm import joinedload

from benchmarks.baselines import replies
from benchmarks.baselines.callers import Caller
from benchmarks.baselines.models import Balance, Customer, Order, Payment, Session
from benchmarks.baselines.paging import page_fields, position
from benchmarks.baselines.replies import Page

_STANDING_KEY = TypeAdapter(tuple[int, UUID])
_AMOUNTS = ("not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90", "credit")
_ZERO = literal_column("0")  # So that a prepared statement can use the partial indexes.


async def balances(caller: Caller, limit: int, cursor: str | None) -> Page[replies.Balance]:
    caller.require("farm:read")

    def show(row: Balance) -> replies.Balance:
        return replies.Balance(
            customer_id=row.customer_id,
            customer=row.customer.name,
            confirmed_total=caller.money(row.confirmed_minor),
            paid=caller.money(row.paid_minor),
            credited=caller.money(row.credited_minor),
            refunded=caller.money(row.refunded_minor),
            outstanding=caller.money(-row.standing_minor),
            brought_forward=caller.money_unless_zero(row.opening_minor),
            returned=caller.money_unless_zero(row.returned_minor),
            written_off=caller.money_unless_zero(row.written_off_minor),
        )

    statement = _largest_first(caller, limit, cursor).where(
        or_(Balance.confirmed_orders > _ZERO, Balance.standing_minor != _ZERO)
    )
    async with Session() as session:
        rows = (await session.scalars(statement)).all()
    return Page[replies.Balance](**page_fields(rows, limit, show, _key))


async def aging(caller: Caller, limit: int, cursor: str | None) -> replies.Aging:
    caller.require("farm:read")
    today, parts = caller.today(), _debts_and_credits(caller.farm_id)
    ranked = _largest_first(caller, limit, cursor).where(Balance.standing_minor != _ZERO)
    by_day = (
        select(parts.c.due_date, func.sum(parts.c.minor).label("minor"))
        .group_by(parts.c.due_date)
        .subquery()
    )
    async with Session() as session:
        rows = (await session.scalars(ranked)).all()
        of_the_page = (
            select(parts.c.customer_id, *_sums(parts, today))
            .where(parts.c.customer_id.in_([row.customer_id for row in rows]))
            .group_by(parts.c.customer_id)
        )
        sums = {id: figures for id, *figures in await session.execute(of_the_page)}
        totals = (await session.execute(select(*_sums(by_day, today)))).one()

    def buckets(*figures: Any) -> dict[str, Any]:
        *amounts, oldest = (each or 0 for each in figures)
        not_due, *overdue, credit = amounts
        return dict(zip(_AMOUNTS, map(caller.money, amounts), strict=True)) | {
            "outstanding": caller.money(not_due + sum(overdue) - credit),
            "overdue": caller.money(sum(overdue)),
            "oldest_days_overdue": max(0, oldest),
        }

    def show(row: Balance) -> replies.CustomerAging:
        id = row.customer_id
        return replies.CustomerAging(
            customer_id=id, customer=row.customer.name, **buckets(*sums[id])
        )

    return replies.Aging(
        as_of=today,
        totals=replies.Buckets(**buckets(*totals)),
        **page_fields(rows, limit, show, _key),
    )


def _debts_and_credits(farm_id: UUID) -> Subquery:
    """A credit has no due date. A refund is a debt once the payment behind it is returned."""
    orders = select(Order.customer_id, Order.due_date, Order.open_minor.label("minor")).where(
        Order.farm_id == farm_id, Order.open_minor > _ZERO
    )
    refunds = select(Payment.customer_id, Payment.payment_date, Payment.open_minor).where(
        Payment.farm_id == farm_id, Payment.open_minor > _ZERO
    )
    credits = select(Payment.customer_id, null(), Payment.unapplied_minor).where(
        Payment.farm_id == farm_id, Payment.unapplied_minor > _ZERO
    )
    return union_all(orders, refunds, credits).subquery()


def _sums(parts: Subquery, today: date) -> list[Any]:
    late = today - parts.c.due_date
    spans = [late <= 0, late.between(1, 30), late.between(31, 60), late.between(61, 90), late > 90]
    sums = [func.sum(parts.c.minor).filter(span) for span in [*spans, late.is_(None)]]
    return [*sums, func.max(late)]


def _largest_first(caller: Caller, limit: int, cursor: str | None) -> Select[Any]:
    key = Balance.standing_minor, Balance.customer_id
    statement = (
        select(Balance)
        .options(joinedload(Balance.customer, innerjoin=True).load_only(Customer.name))
        .where(Balance.farm_id == caller.farm_id)
        .order_by(*key)
        .limit(limit + 1)
    )
    return statement.where(tuple_(*key) > position(cursor, _STANDING_KEY)) if cursor else statement


def _key(row: Balance) -> tuple[int, UUID]:
    return row.standing_minor, row.customer_id
