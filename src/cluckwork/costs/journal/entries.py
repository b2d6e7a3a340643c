"""The journal of a period, entry by entry."""

from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from cluckwork.core.periods import DAY, Period
from cluckwork.core.transaction import Tx
from cluckwork.costs import access
from cluckwork.costs.journal import chart
from cluckwork.costs.journal.postings import POSTINGS

_IN_PERIOD = f"""
    SELECT p.*, coalesce(c.name, s.name) AS party FROM {POSTINGS}
    LEFT JOIN customers c ON c.farm_id = :farm AND c.id = party_id
    LEFT JOIN suppliers s ON s.farm_id = :farm AND s.id = party_id
    WHERE day BETWEEN :date_from AND :date_to AND minor <> 0
    ORDER BY day, p.id, p.kind, minor DESC
"""
_BEFORE = f"""
    SELECT account, account_id, sum(minor) FROM {POSTINGS} WHERE day < :date_from
    GROUP BY 1, 2 ORDER BY 1, 2
"""


@dataclass(slots=True, kw_only=True)
class Entry:
    day: date
    kind: str
    record_id: UUID | None = None
    party: str | None = None
    reference: str | None = None
    postings: Counter[str] = field(default_factory=Counter)  # Minor units by account.


def is_profit(account: str) -> bool:
    return account.startswith(("Income:", "Expenses:"))


async def of_period(tx: Tx, period: Period) -> AsyncIterator[Entry]:
    """The first entry brings forward all that came before, so that closing balances are whole."""
    access.require_role(tx)
    accounts = await chart.accounts(tx)
    entry = Entry(day=period.date_from - DAY, kind="brought_forward")
    for key, id, minor in await tx.all(_BEFORE, date_from=period.date_from):
        account = accounts[key, id]
        entry.postings[chart.EARLIER_PROFIT if is_profit(account) else account] += int(minor)
    async for row in tx.stream(_IN_PERIOD, date_from=period.date_from, date_to=period.date_to):
        if (row["day"], row["id"], row["kind"]) != (entry.day, entry.record_id, entry.kind):
            if any(entry.postings.values()):
                yield entry
            entry = Entry(
                day=row["day"],
                kind=row["kind"],
                record_id=row["id"],
                party=row["party"],
                reference=row["reference"],
            )
        entry.postings[accounts[row["account"], row["account_id"]]] += int(row["minor"])
    if any(entry.postings.values()):
        yield entry
