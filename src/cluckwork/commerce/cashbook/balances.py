"""What an account holds: its latest count, plus what moved it afterwards.

A count made on its own day comes after the movements entered before it, and before the rest. A
back-dated one, which has no `counted_at`, is of the end of its day.
"""

from datetime import date
from uuid import UUID

from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row

_END = "CAST('infinity' AS timestamptz)"


def _entered_after(account: str, day: str, moment: str) -> str:
    return f"""coalesce((
        SELECT sum(amount_minor) FROM account_movements
        WHERE farm_id = :farm AND account_id = {account} AND day = {day} AND entered_at > {moment}
    ), 0)"""


def _position(account: str, day: str, earlier: str = "true") -> str:
    """A subquery of one row: `balance_minor` as the day ends, and the count it starts from."""
    return f"""(
        SELECT c.movement_date AS counted_on, c.id AS count_id,
               coalesce(c.amount_minor, 0)
               + {_entered_after(account, "c.movement_date", "c.counted_at")}
               + coalesce((SELECT sum(net_minor) FROM account_days
                           WHERE farm_id = :farm AND account_id = {account} AND day <= {day}
                             AND day > coalesce(c.movement_date, '-infinity')), 0) AS balance_minor
        FROM (SELECT) one LEFT JOIN LATERAL (
            SELECT * FROM cash_movements k
            WHERE k.farm_id = :farm AND k.account_id = {account} AND k.kind = 'count'
              AND k.status = 'recorded' AND k.movement_date <= {day} AND {earlier}
            ORDER BY k.movement_date DESC, k.counted_at DESC, k.id DESC LIMIT 1) c ON true)"""


_BEFORE_THIS_COUNT = f"""
    (k.movement_date, coalesce(k.counted_at, {_END}), k.id)
    < (m.movement_date, coalesce(m.counted_at, {_END}), m.id)
"""
# What the records say that the account held when the count `m` of cash_movements was made.
EXPECTED_AT_COUNT = f"""(
    SELECT p.balance_minor - {_entered_after("m.account_id", "m.movement_date", "m.counted_at")}
    FROM {_position("m.account_id", "m.movement_date", _BEFORE_THIS_COUNT)} p)
"""
_ACCOUNTS = f"""
    SELECT a.id, a.name, a.kind, a.status, p.*
    FROM money_accounts a CROSS JOIN LATERAL {_position("a.id", ":day")} p
    WHERE a.farm_id = :farm AND (CAST(:account AS uuid) IS NULL OR a.id = :account)
    ORDER BY a.id
"""


async def at_end_of(tx: Tx, day: date, account_id: UUID | None = None) -> list[Row]:
    """Each account with its `balance_minor`, and the `counted_on` that it starts from."""
    return await tx.all(_ACCOUNTS, day=day, account=account_id)
