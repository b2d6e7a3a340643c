"""Balances and aging, each one query that groups the orders and payments on every call."""

from typing import Any
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Row, Subquery, cast, func, null, or_, select, tuple_, union_all

from benchmarks.baselines import replies
from benchmarks.baselines.callers import Caller
from benchmarks.baselines.models import Allocation, Customer, Order, Payment, Session
from benchmarks.baselines.paging import page_fields, position
from benchmarks.baselines.replies import Page

_STANDING_KEY = TypeAdapter(tuple[int, UUID])
_AMOUNTS = ("not_due", "days_1_30", "days_31_60", "days_61_90", "days_over_90", "credit")


async def balances(caller: Caller, limit: int, cursor: str | None) -> Page[replies.Balance]:
    caller.require("farm:read")
    sold = (
        select(Order.customer_id, func.sum(Order.total_minor).label("total"))
        .where(Order.farm_id == caller.farm_id, Order.status == "confirmed")
        .group_by(Order.customer_id)
        .subquery()
    )
    kinds = ("payment", "credit_note", "refund")
    money = (
        select(Payment.customer_id)
        .add_columns(*(_sum(Payment.amount_minor, Payment.kind == k).label(k) for k in kinds))
        .where(Payment.farm_id == caller.farm_id, Payment.status == "recorded")
        .group_by(Payment.customer_id)
        .subquery()
    )
    total = func.coalesce(sold.c.total, 0)
    paid, credited, refunded = (func.coalesce(money.c[kind], 0) for kind in kinds)
    standing = cast(paid + credited - refunded - total, BigInteger)
    accounts = (
        select(Customer.id, Customer.name, standing.label("standing"), total.label("total"))
        .add_columns(paid.label("paid"), credited.label("credited"), refunded.label("refunded"))
        .outerjoin(sold, sold.c.customer_id == Customer.id)
        .outerjoin(money, money.c.customer_id == Customer.id)
        .where(Customer.farm_id == caller.farm_id, or_(sold.c.total.is_not(None), standing != 0))
        .subquery()
    )

    def show(row: Row[Any]) -> replies.Balance:
        return replies.Balance(
            customer_id=row.id,
            customer=row.name,
            confirmed_total=caller.money(row.total),
            paid=caller.money(row.paid),
            credited=caller.money(row.credited),
            refunded=caller.money(row.refunded),
            outstanding=caller.money(-row.standing),
        )

    rows = await _largest_first(accounts, limit, cursor)
    return Page[replies.Balance](**page_fields(rows, limit, show, _key))


async def aging(caller: Caller, limit: int, cursor: str | None) -> replies.Aging:
    caller.require("farm:read")
    today, parts = caller.today(), _debts_and_credits(caller.farm_id)
    late, minor = today - parts.c.due_date, parts.c.minor
    spans = [late <= 0, late.between(1, 30), late.between(31, 60), late.between(61, 90), late > 90]
    sums = [_sum(minor, span) for span in [*spans, late.is_(None)]]
    standing = cast(sums[-1] - _sum(minor, late.is_not(None)), BigInteger)
    accounts = (
        select(Customer.id, Customer.name, standing.label("standing"))
        .add_columns(*(each.label(name) for name, each in zip(_AMOUNTS, sums, strict=True)))
        .add_columns(func.max(late).label("oldest"))
        .add_columns(*(func.sum(each).over() for each in sums), func.max(func.max(late)).over())
        .join(parts, parts.c.customer_id == Customer.id)
        .where(Customer.farm_id == caller.farm_id)
        .group_by(Customer.id, Customer.name)
        .subquery()
    )

    def buckets(*figures: Any) -> dict[str, Any]:
        *amounts, oldest = figures
        not_due, *overdue, credit = amounts
        return dict(zip(_AMOUNTS, map(caller.money, amounts), strict=True)) | {
            "outstanding": caller.money(not_due + sum(overdue) - credit),
            "overdue": caller.money(sum(overdue)),
            "oldest_days_overdue": max(0, oldest or 0),
        }

    def show(row: Row[Any]) -> replies.CustomerAging:
        return replies.CustomerAging(customer_id=row.id, customer=row.name, **buckets(*row[3:10]))

    rows = await _largest_first(accounts, limit, cursor)
    totals = replies.Buckets(**buckets(*(rows[0][10:] if rows else [0] * 7)))
    return replies.Aging(as_of=today, totals=totals, **page_fields(rows, limit, show, _key))


def _debts_and_credits(farm_id: UUID) -> Subquery:
    paid = (
        select(Allocation.order_id, func.sum(Allocation.amount_minor).label("minor"))
        .where(Allocation.farm_id == farm_id, ~Allocation.voided)
        .group_by(Allocation.order_id)
        .subquery()
    )
    unpaid = Order.total_minor - func.coalesce(paid.c.minor, 0)
    debts = (
        select(Order.customer_id, Order.due_date, unpaid.label("minor"))
        .outerjoin(paid, paid.c.order_id == Order.id)
        .where(Order.farm_id == farm_id, Order.status == "confirmed", unpaid > 0)
    )
    credits = select(Payment.customer_id, null(), Payment.unapplied_minor).where(
        Payment.farm_id == farm_id, Payment.unapplied_minor > 0
    )
    return union_all(debts, credits).subquery()


async def _largest_first(accounts: Subquery, limit: int, cursor: str | None) -> list[Row[Any]]:
    key = accounts.c.standing, accounts.c.id
    statement = select(accounts).order_by(*key).limit(limit + 1)
    if cursor:
        statement = statement.where(tuple_(*key) > position(cursor, _STANDING_KEY))
    async with Session() as session:
        return list(await session.execute(statement))


def _key(row: Row[Any]) -> tuple[int, UUID]:
    return row.standing, row.id


def _sum(column: Any, condition: Any) -> Any:
    return func.coalesce(func.sum(column).filter(condition), 0)
