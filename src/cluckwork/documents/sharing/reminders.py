"""Reminding everyone who is late."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from cluckwork.commerce import walk_in
from cluckwork.core.access import FARM_READ
from cluckwork.core.context import Context
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Input, Whole
from cluckwork.core.kinds import name_in
from cluckwork.core.money import Money
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.documents.catalogue import PAPERS
from cluckwork.documents.model import Subject
from cluckwork.documents.sharing import sharing

MAX_REMINDERS = 50  # In one call, whose reply may have a text for each.
QUIET_HOURS = 20  # Nobody is reminded twice within these, and a daily round still works.

_LATE = f"""
    SELECT r.*, {name_in("customers", "customer_id")} AS customer, EXISTS (
               SELECT FROM document_links l
               WHERE l.farm_id = :farm AND l.customer_id = r.customer_id AND l.kind = 'reminder'
                 AND l.created_at > now() - interval '{QUIET_HOURS} hours'
                 AND l.revoked_at IS NULL AND l.mail IS DISTINCT FROM 'failed') AS reminded
    FROM (SELECT customer_id, CAST(:today AS date) - min(due_date) AS days, sum(open_minor) AS minor
          FROM orders WHERE farm_id = :farm AND open_minor > 0 AND due_date < :today
            AND customer_id <> '{walk_in.ID}'
          GROUP BY customer_id) r
    WHERE days >= :days ORDER BY days DESC, customer_id
"""


class Round(Input):
    min_days_overdue: Annotated[int, Field(ge=1, le=36_500), Whole] = Field(
        description="At least this many days late."
    )


@dataclass(slots=True, kw_only=True)
class Reminder:
    customer_id: Id
    customer: str
    days_overdue: int
    overdue: Money
    shared: sharing.Shared | None  # Null if no font has a character of their name or address.


@dataclass(slots=True)
class Reminders:
    items: list[Reminder]  # Longest overdue first.
    already_reminded: int
    remaining: int  # Another call, with a new key, reminds these.


async def send(ctx: Context, data: Round) -> Reminders:
    ctx.caller.require_scope(FARM_READ)
    reminders = await _send(ctx, data)
    await sharing.add_addresses(ctx, [each.shared for each in reminders.items if each.shared])
    return reminders


@writes("shared_document.remind")
async def _send(tx: Tx, data: Round) -> Reminders:
    paper = PAPERS["reminder"]
    paper.require_access(tx)
    await tx.advisory_lock("mailing documents")  # Or two rounds at once would both remind everyone.
    late = await tx.all(_LATE, days=data.min_days_overdue)
    due = [row for row in late if not row["reminded"]]
    items = []
    for row in due[:MAX_REMINDERS]:
        document = await paper.read(tx, Subject(row["customer_id"]))
        if document.stamp:  # They paid a moment ago.
            continue
        try:
            shared = await sharing.add(tx, document, None, sharing.Sharing(send=True))
        except Invalid:  # One name that cannot be printed must not hold up everyone else's.
            shared = None
        items.append(
            Reminder(
                customer_id=row["customer_id"],
                customer=row["customer"],
                days_overdue=row["days"],
                overdue=tx.money(row["minor"]),
                shared=shared,
            )
        )
    return Reminders(items, len(late) - len(due), len(due[MAX_REMINDERS:]))
