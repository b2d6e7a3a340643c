"""Adding a statement's lines, and taking them out again. Neither posts anything."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import timedelta
from uuid import UUID

from cluckwork.core.errors import Conflict
from cluckwork.core.kinds import DELETED
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access
from cluckwork.costs.bank import candidates, records, text
from cluckwork.costs.bank.overlap import Line, already_stored
from cluckwork.db.schema.bank import bank_lines

_FIELDS = [each.name for each in fields(Line)]
_IN_PERIOD = """
    FROM bank_lines WHERE farm_id = :farm AND account_id = :account
     AND line_date BETWEEN :first AND :last
"""
_STORED = f"SELECT {', '.join(_FIELDS)} {_IN_PERIOD} ORDER BY line_date, id"
_OPEN = f"SELECT * {_IN_PERIOD} AND status = 'open' ORDER BY line_date, id"
_MATCH = "UPDATE bank_lines SET record_id = :record WHERE farm_id = :farm AND id = :id"
_DELETE = "DELETE FROM bank_lines WHERE farm_id = :farm AND id = :id"


@dataclass(slots=True, kw_only=True)
class Stored:
    repeated: dict[Id, Line]  # The earlier line that each stands for.
    matched: int


async def add(tx: Tx, account_id: UUID, lines: Sequence[Line]) -> Stored:
    """Store those that are new, which come oldest first, and make their certain matches."""
    access.require_role(tx)
    await records.lock(tx)
    tx.stores_money()
    first, last = min(e.line_date for e in lines), max(e.line_date for e in lines)
    stored = await tx.all(_STORED, account=account_id, first=first, last=last)
    repeated = already_stored(lines, [Line(**row) for row in stored])
    new = {line.id: line for line in lines if line.id not in repeated}
    if not new:
        return Stored(repeated=repeated, matched=0)
    await tx.insert(bank_lines, [_row(account_id, line) for line in new.values()])
    # Earlier open lines are rivals for a record, but stay as their owner left them.
    margin = timedelta(2 * candidates.CERTAIN_DAYS)
    waiting = await tx.all(_OPEN, account=account_id, first=first - margin, last=last + margin)
    certain = candidates.certain(waiting, await candidates.unmatched(tx, waiting, [account_id]))
    matches = [{"id": id, "record": record} for id, record in certain.items() if id in new]
    await tx.execute_many(_MATCH, matches)
    for row in await records.find_all(tx, list(new)):
        tx.audit("bank_line", row["id"], "created", after=records.show(tx, row))
    return Stored(repeated=repeated, matched=len(matches))


def _row(account_id: UUID, line: Line) -> dict[str, object]:
    return {name: getattr(line, name) for name in _FIELDS} | {
        "account_id": account_id,
        "incoming": line.amount_minor > 0,
        "party_key": text.party_key(line.payer, line.description),
    }


async def erase(tx: Tx, ids: list[UUID]) -> None:
    await records.lock(tx)
    for row in await records.find_all(tx, ids):
        line = records.show(tx, row)
        if row["made_record"] and line.record_id:
            refusal = msg(
                "The line of {day} for {amount} was accepted into the books. Undo that first.",
                day=line.date,
                amount=line.amount,
            )
            raise Conflict("in_use", refusal, line_id=line.id)
        tx.audit("bank_line", line.id, DELETED, before=line)
    await tx.execute_many(_DELETE, [{"id": id} for id in ids])
