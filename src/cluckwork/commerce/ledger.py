"""Customers' accounts. Every change to a customer's orders or money first locks their balance."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cluckwork.core.errors import Conflict, NotFound
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx

Column = Literal[
    "confirmed_minor",
    "opening_minor",
    "paid_minor",
    "returned_minor",
    "credited_minor",
    "written_off_minor",
    "refunded_minor",
]

_REDUCE_DEBT = ("paid_minor", "credited_minor", "written_off_minor")
_LOCK = """
    SELECT b.customer_id, c.name, -b.standing_minor, c.credit_limit_minor, c.payment_terms_days
    FROM balances b JOIN customers c ON c.farm_id = b.farm_id AND c.id = b.customer_id
    WHERE b.farm_id = :farm AND b.customer_id = ANY(:ids)
    ORDER BY b.customer_id FOR NO KEY UPDATE OF b
"""


@dataclass(slots=True)
class Account:
    """A locked balance. `post` keeps `outstanding_minor` current; credit makes it negative."""

    customer_id: UUID
    name: str
    outstanding_minor: int
    credit_limit_minor: int | None
    payment_terms_days: int | None


async def lock_all(tx: Tx, customer_ids: Iterable[UUID]) -> dict[UUID, Account]:
    return {row[0]: Account(*row) for row in await tx.all(_LOCK, ids=list(customer_ids))}


async def lock_existing(tx: Tx, customer_ids: Collection[UUID]) -> dict[UUID, Account]:
    """`lock_all` for customers who were just found, and whom a merge may since have removed."""
    accounts = await lock_all(tx, customer_ids)
    if len(accounts) < len(set(customer_ids)):
        raise Conflict("record_removed", msg("A customer was just removed. Look again and retry."))
    return accounts


async def lock(tx: Tx, customer_id: UUID) -> Account:
    if account := (await lock_all(tx, [customer_id])).get(customer_id):
        return account
    raise NotFound(msg("customer"))


async def post(
    tx: Tx, column: Column, amounts: Iterable[tuple[Account, int]], sign: int = 1
) -> None:
    """Add each record's amount to its customer's balance, or with `sign` -1 take it back."""
    totals: dict[UUID, dict[str, int]] = defaultdict(lambda: {"amount": 0, "orders": 0})
    owed = -1 if column in _REDUCE_DEBT else 1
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
