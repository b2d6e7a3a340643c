"""The only code that moves a money account. It waits for no lock, so any write may call it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal
from uuid import UUID

from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.schema.costs import account_movements

MovedBy = Literal["payment", "expense", "supplier_payment", "cash_movement"]

# Every cash sale of a day adds to one total. Rather than queue for its row, a write that finds
# all of the day's rows locked starts another.
_ADD_TO_DAY = """
    WITH added AS (
        UPDATE account_days SET net_minor = net_minor + :amount
        WHERE farm_id = :farm AND id = (
            SELECT id FROM account_days
            WHERE farm_id = :farm AND account_id = :account AND day = :day
            LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
        RETURNING id)
    INSERT INTO account_days (farm_id, id, account_id, day, net_minor)
    SELECT :farm, :id, :account, :day, :amount WHERE NOT EXISTS (SELECT FROM added)
"""
_COLUMNS = "kind, record_id, account_id, day, amount_minor"
_OF_RECORDS = "FROM account_movements WHERE farm_id = :farm AND record_id = ANY(:ids)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Movement:
    """A record has at most one movement in, which is positive, and one out."""

    kind: MovedBy
    record_id: UUID
    account_id: UUID
    day: date
    amount_minor: int


async def post(tx: Tx, movements: Sequence[Movement]) -> None:
    rows = [
        {name: getattr(each, name) for name in Movement.__dataclass_fields__}
        | {"incoming": each.amount_minor > 0}
        for each in movements
    ]
    await tx.insert(account_movements, rows)
    await _add_to_days(tx, movements, 1)


async def reverse(tx: Tx, record_id: UUID, day: date) -> None:
    """Send a record's money back on a later day, through the same account."""
    first = Movement(**await tx.one(f"SELECT {_COLUMNS} {_OF_RECORDS}", ids=[record_id]))
    await post(tx, [replace(first, day=day, amount_minor=-first.amount_minor)])


async def undo_reverse(tx: Tx, record_id: UUID) -> None:
    """Money that came in was not sent back after all."""
    await _delete(tx, f"{_OF_RECORDS} AND NOT incoming", [record_id])


async def erase(tx: Tx, record_ids: Sequence[UUID]) -> None:
    """Take voided records out of every date."""
    await _delete(tx, _OF_RECORDS, record_ids)


async def _delete(tx: Tx, which: str, record_ids: Sequence[UUID]) -> None:
    rows = await tx.all(f"DELETE {which} RETURNING {_COLUMNS}", ids=list(record_ids))
    await _add_to_days(tx, (Movement(**row) for row in rows), -1)


async def _add_to_days(tx: Tx, movements: Iterable[Movement], sign: int) -> None:
    totals: Counter[tuple[UUID, date]] = Counter()
    for each in movements:
        totals[each.account_id, each.day] += sign * each.amount_minor
    await tx.execute_many(
        _ADD_TO_DAY,
        [
            {"id": clock.new_id(), "account": account_id, "day": day, "amount": amount}
            for (account_id, day), amount in totals.items()
        ],
    )
