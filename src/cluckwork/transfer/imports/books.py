"""The batched reads and writes that invoices and payments share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import records
from cluckwork.commerce.payments import posting
from cluckwork.core.errors import Conflict
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.transfer.imports.job import Job

_ORDERS = """
    SELECT id, reference, external_reference, customer_id, status, order_date, due_date,
           total_minor, open_minor,
           (SELECT name FROM customers WHERE farm_id = :farm AND id = o.customer_id) AS customer
    FROM orders o WHERE farm_id = :farm AND {column} = ANY(:values)
"""
_WITH_CREDIT = """
    SELECT DISTINCT customer_id FROM payments WHERE farm_id = :farm AND unapplied_minor > 0
"""


async def orders(tx: Tx, refs: Sequence[tuple[UUID | None, str | None]]) -> list[Row | None]:
    """The order of each id or, failing that, of each number: an imported one, or our own."""

    async def by(column: str, values: Iterable[object]) -> dict[object, Row]:
        wanted = list(set(filter(None, values)))
        rows = await tx.all(_ORDERS.format(column=column), values=wanted) if wanted else []
        return {row[column]: row for row in rows}

    ids = await by("id", (id for id, _ in refs))
    numbers = [number for id, number in refs if number and id not in ids]
    imported = await by("external_reference", numbers)
    own = await by("reference", (number.upper() for number in numbers if number not in imported))
    return [
        ids.get(id) or imported.get(number) or own.get(number and number.upper())
        for id, number in refs
    ]


async def lock(tx: Tx, customer_ids: set[UUID]) -> dict[UUID, ledger.Account]:
    accounts = await ledger.lock_all(tx, customer_ids)
    if len(accounts) < len(customer_ids):
        raise Conflict("record_removed", "A customer was just deleted. Import the file again.")
    return accounts


def debt_of(order: Row) -> ledger.Debt:
    """Its messages name the order as the file does."""
    debt = records.debt_of(order)
    return replace(debt, reference=order["external_reference"] or debt.reference)


async def record(
    job: Job[Any], entries: Sequence[posting.Unsaved], *, prepaid: bool = False
) -> None:
    await posting.insert(job.tx, entries, prepaid=prepaid)
    for entry in entries:
        add_to_totals(job, entry)


def add_to_totals(job: Job[Any], entry: posting.Unsaved) -> None:
    name = posting.BALANCE_COLUMN[entry.kind].removesuffix("_minor")
    job.add_to_total(name, entry.amount_minor)


async def pay_orders(
    job: Job[Any], paid: Sequence[tuple[posting.Unsaved, ledger.Debt]], *, prepaid: bool = False
) -> None:
    """Store payments that are known to fit their orders, which may have been stored `prepaid`."""
    await record(job, [entry for entry, _ in paid], prepaid=prepaid)
    matches = [match for entry, debt in paid for match in ledger.match([entry.credit()], [debt])]
    await ledger.apply(job.tx, matches, prepaid=prepaid)


async def settle(tx: Tx, accounts: dict[UUID, ledger.Account]) -> None:
    for (customer_id,) in await tx.all(_WITH_CREDIT):
        if customer_id in accounts:
            await ledger.settle(tx, customer_id)
