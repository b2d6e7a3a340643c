"""Customers' accounts: the maintained balance, and which money settles which order.

Every change to a customer's orders or money first locks their balance row. No customer is left
with both credit and an open order, because each such change ends in `settle`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.core.errors import NotFound
from cluckwork.core.transaction import Tx

Column = Literal["confirmed_minor", "paid_minor", "credited_minor", "refunded_minor"]

_LOCK = """
    SELECT b.customer_id, c.name, -b.standing_minor, c.credit_limit_minor, c.payment_terms_days
    FROM balances b JOIN customers c ON c.farm_id = b.farm_id AND c.id = b.customer_id
    WHERE b.farm_id = :farm AND b.customer_id = ANY(:ids)
    ORDER BY b.customer_id FOR NO KEY UPDATE OF b
"""
_DEBTS = """
    SELECT id, reference, customer_id, order_date, due_date, open_minor FROM orders
    WHERE farm_id = :farm AND customer_id = :customer AND open_minor > 0
    ORDER BY due_date, order_date, id
"""
_CREDITS = """
    SELECT id, payment_date, unapplied_minor FROM payments
    WHERE farm_id = :farm AND customer_id = :customer AND unapplied_minor > 0
    ORDER BY payment_date, id
"""
_ALLOCATE = """
    INSERT INTO allocations AS a (farm_id, order_id, payment_id, amount_minor, customer_id,
                                  order_date, due_date, payment_date)
    VALUES (:farm, :order, :payment, :amount, :customer, :order_date, :due_date, :payment_date)
    ON CONFLICT (farm_id, order_id, payment_id)
    DO UPDATE SET amount_minor = a.amount_minor + excluded.amount_minor
"""
_APPLY = f"""
    WITH paid AS (
        UPDATE orders SET open_minor = open_minor - :amount WHERE farm_id = :farm AND id = :order),
    used AS (
        UPDATE payments SET unapplied_minor = unapplied_minor - :amount
        WHERE farm_id = :farm AND id = :payment)
    {_ALLOCATE}
"""
_FIRST_BATCH = 8


@dataclass(slots=True)
class Account:
    """A locked balance. `post` keeps `outstanding_minor` current; credit makes it negative."""

    customer_id: UUID
    name: str
    outstanding_minor: int
    credit_limit_minor: int | None
    payment_terms_days: int | None


@dataclass(slots=True)
class Debt:
    order_id: UUID
    reference: str
    customer_id: UUID
    order_date: date
    due_date: date
    open_minor: int


@dataclass(slots=True)
class Credit:
    payment_id: UUID
    payment_date: date
    unapplied_minor: int


@dataclass(frozen=True, slots=True)
class Match:
    credit: Credit
    debt: Debt
    amount_minor: int


async def lock_all(tx: Tx, customer_ids: Iterable[UUID]) -> dict[UUID, Account]:
    return {row[0]: Account(*row) for row in await tx.all(_LOCK, ids=list(customer_ids))}


async def lock(tx: Tx, customer_id: UUID) -> Account:
    if account := (await lock_all(tx, [customer_id])).get(customer_id):
        return account
    raise NotFound("customer")


async def post(
    tx: Tx, column: Column, amounts: Iterable[tuple[Account, int]], sign: int = 1
) -> None:
    """Add each record's amount to its customer's balance, or with `sign` -1 take it back."""
    totals: dict[UUID, dict[str, int]] = defaultdict(lambda: {"amount": 0, "orders": 0})
    owed = 1 if column in ("confirmed_minor", "refunded_minor") else -1
    for account, amount_minor in amounts:
        account.outstanding_minor += owed * sign * amount_minor
        totals[account.customer_id]["amount"] += sign * amount_minor
        totals[account.customer_id]["orders"] += sign if column == "confirmed_minor" else 0
    await tx.execute_many(
        f"""UPDATE balances SET {column} = {column} + CAST(:amount AS numeric),
                                confirmed_orders = confirmed_orders + :orders
            WHERE farm_id = :farm AND customer_id = :customer""",
        [{"customer": id, **total} for id, total in totals.items()],
    )


def match(credits: Iterable[Credit], debts: Iterable[Debt]) -> list[Match]:
    """Pair money with orders in the order given, using both up as it goes."""
    matches = []
    unpaid = (debt for debt in debts if debt.open_minor)
    debt = next(unpaid, None)
    for credit in credits:
        while debt and credit.unapplied_minor:
            amount_minor = min(credit.unapplied_minor, debt.open_minor)
            credit.unapplied_minor -= amount_minor
            debt.open_minor -= amount_minor
            matches.append(Match(credit, debt, amount_minor))
            if not debt.open_minor:
                debt = next(unpaid, None)
    return matches


async def apply(tx: Tx, matches: Sequence[Match], *, prepaid: bool = False) -> None:
    """`prepaid` orders and payments were stored with these amounts already taken off."""
    await tx.execute_many(
        _ALLOCATE if prepaid else _APPLY,
        [
            {
                "order": each.debt.order_id,
                "payment": each.credit.payment_id,
                "amount": each.amount_minor,
                "customer": each.debt.customer_id,
                "order_date": each.debt.order_date,
                "due_date": each.debt.due_date,
                "payment_date": each.credit.payment_date,
            }
            for each in matches
        ],
    )


async def credits_of(tx: Tx, customer_id: UUID) -> list[Credit]:
    """The customer's unapplied money, oldest first."""
    return [Credit(*row) for row in await tx.all(_CREDITS, customer=customer_id)]


async def spend(tx: Tx, customer_id: UUID, credits: Sequence[Credit]) -> list[Match]:
    """Put the money against the customer's open orders, earliest due first."""
    matches: list[Match] = []
    batch = _FIRST_BATCH  # It grows, so that a small payment never reads a long list of debts.
    while any(credit.unapplied_minor for credit in credits):
        rows = await tx.all(f"{_DEBTS} LIMIT {batch}", customer=customer_id)
        found = match(credits, [Debt(*row) for row in rows])
        await apply(tx, found)
        matches += found
        if len(rows) < batch:
            break
        batch *= 8
    return matches


async def settle(tx: Tx, customer_id: UUID) -> list[Match]:
    """Apply whatever credit the customer has to whatever is open."""
    return await spend(tx, customer_id, await credits_of(tx, customer_id))
