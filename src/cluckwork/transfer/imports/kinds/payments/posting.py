"""Handing money to the one posting path, for any kind of file."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from cluckwork.commerce.payments import assumed, posting, records
from cluckwork.core.errors import Refusal
from cluckwork.core.messages import msg
from cluckwork.transfer.imports import erasing
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Action
from cluckwork.transfer.imports.kinds.payments.columns import TOTAL_OF
from cluckwork.transfer.imports.rows import (
    METHOD_OF,
)

_BLAMED = {"future_date": "date", "period_closed": "date", "not_confirmed": "invoice"}


async def make_way(job: Job[Any], entries: Sequence[posting.Unsaved]) -> None:
    for each in await assumed.make_way(job.tx, entries):
        was = erasing.Replaced(
            customer_id=each.account.customer_id,
            day=each.payment_date,
            amount_minor=each.amount_minor,
            order_id=each.order_id,
            method=each.method,
        )
        job.journal.add("payment", each.id, "replaced", detail=was)
        job.add_to_total("assumed_replaced", each.amount_minor)


async def post(
    job: Job[Any],
    entries: Sequence[posting.Unsaved],
    lines: dict[UUID, int],
    codes: dict[UUID, str | None] | None = None,
    action: Action = "created",
) -> None:
    def refuse(entry: posting.Unsaved, refusal: Refusal) -> None:
        field = _BLAMED.get(refusal.code, "amount")
        # Its remedies are arguments of a single payment, which an import does not have.
        job.problems.add(lines[entry.id], field if field in job.titles else None, refusal.text)

    if entries:
        await posting.post(job.tx, entries, refuse)
    for entry in entries:
        code = codes and codes[entry.id]
        job.journal.add("payment", entry.id, action, detail={"code": code} if code else None)
        job.add_to_total(TOTAL_OF[entry.kind], entry.amount_minor)


def method_of(job: Job[Any], word: str | None) -> records.Method:
    if word and word not in METHOD_OF:
        job.note(msg("Payment methods that were not recognised came in as `other`."))
    return METHOD_OF.get(word, "other")
