"""Payments that an import assumed, and that real ones replace rather than double."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from uuid import UUID

from cluckwork.commerce.allocations import settling
from cluckwork.commerce.payments import posting, records, voiding
from cluckwork.commerce.payments.entries import Unsaved
from cluckwork.core import clock
from cluckwork.core.transaction import Tx

_ASSUMED = f"""
    SELECT p.*, CAST(p.created_at AT TIME ZONE f.timezone AS date) AS imported_on
    FROM ({records.PAYMENTS} AND p.customer_id = ANY(:ids) AND p.assumed) p
    JOIN farms f ON f.id = :farm WHERE p.status = 'recorded' ORDER BY p.payment_date, p.id
"""


async def make_way(tx: Tx, entries: Sequence[Unsaved]) -> list[Unsaved]:
    """Shrink or delete the assumed payments that these entries, about to be posted, stand for.

    Money that names an order replaces that order's. A payment that names none replaces its
    customer's of the same day or earlier, oldest first, unless it was paid after their import,
    whose file cannot have known of it. Posting the result puts all of it back.
    """
    accounts = {each.account.customer_id: each.account for each in entries}
    rows = await tx.all(_ASSUMED, ids=list(accounts)) if accounts else []
    left = {row["id"]: Unsaved.of(accounts[row["customer_id"]], row) for row in rows}
    imported_on = {row["id"]: row["imported_on"] for row in rows}
    queues: defaultdict[UUID | None, deque[Unsaved]] = defaultdict(deque)
    for each in left.values():
        queues[each.order_id].append(each)
        queues[each.account.customer_id].append(each)
    for entry in sorted(entries, key=lambda each: (not each.order_id, each.payment_date)):
        pays = entry.kind == "payment" and not (entry.assumed or entry.returned_on)
        if pays or (entry.order_id and entry.kind in ("credit_note", "write_off")):
            _replace(entry, queues[entry.order_id or entry.account.customer_id], imported_on)

    changed = [row for row in rows if left[row["id"]].amount_minor < row["amount_minor"]]
    days = await voiding.take_out(tx, accounts, changed)
    await voiding.delete(tx, changed)
    rests = [left[row["id"]] for row in changed]
    await posting.post(tx, [replace(e, keep_surplus=True) for e in rests if e.amount_minor])
    await settling.settle(tx, days)
    return [
        replace(
            rest,
            id=clock.new_id() if rest.amount_minor else rest.id,
            amount_minor=row["amount_minor"] - rest.amount_minor,
        )
        for row, rest in zip(changed, rests, strict=True)
    ]


def _replace(entry: Unsaved, queue: deque[Unsaved], imported_on: dict[UUID, date]) -> None:
    amount_minor = entry.amount_minor
    while amount_minor and queue:
        if not entry.order_id and queue[0].payment_date > entry.payment_date:
            return
        if not entry.order_id and imported_on[queue[0].id] < entry.payment_date:
            queue.popleft()  # The entries come in date order, so it is too old for the rest too.
            continue
        taken = min(amount_minor, queue[0].amount_minor)
        amount_minor -= taken
        queue[0].amount_minor -= taken
        if not queue[0].amount_minor:
            queue.popleft()
