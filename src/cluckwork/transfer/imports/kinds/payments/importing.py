"""A file of payments, from its rows to its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cluckwork.core.messages import msg
from cluckwork.transfer.imports import accounts, erasing, reconciling
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.payments.columns import PaymentRow
from cluckwork.transfer.imports.kinds.payments.storing import store


async def _run(job: Job[PaymentRow]) -> None:
    unread = reconciling.may_be_money(job, "hints_at_adjustment", by_looks=False)
    reconciling.refuse_unread(unread)
    reconciling.check_totals(job, "amount", _signed(job.rows))
    rows = list(filter(job.is_sound, job.rows))
    if "applied" in job.titles:
        rows = list(_split_by_invoice(job, rows))
    buyers = accounts.Customers(job)
    await buyers.load(row.payer for row in rows)
    figures = await store(job, rows, buyers)
    job.lead_with(**{"paid": 0, **figures})


def _signed(rows: Sequence[PaymentRow]) -> reconciling.Series:
    for row in rows:
        if not row.never_happened():
            yield row.line, (row.amount or 0) * (-1 if row.kind == "refund" else 1)


def _split_by_invoice(job: Job[PaymentRow], rows: list[PaymentRow]) -> Iterator[PaymentRow]:
    """Zoho repeats a payment's whole amount beside each part that it applied to an invoice."""
    for _, group in groupby(sorted(rows, key=lambda row: row.id or ""), lambda r: r.id or r.line):
        parts = list(group)
        whole, applied = parts[0].amount, sum(row.applied or 0 for row in parts)
        yield from (replace(row, amount=row.applied) for row in parts if row.applied)
        if whole is not None and whole < applied:
            cause = msg(
                "The payment is {whole}, but {applied} of it is applied.",
                whole=whole,
                applied=applied,
            )
            job.problems.add(parts[0].line, "applied", cause)
        elif not applied:
            yield parts[0]
        elif whole and whole > applied:
            yield replace(parts[0], amount=whole - applied, invoice=None, invoice_id=None)


PAYMENTS = Importer(
    name="payments",
    title=msg("Payments"),
    rank=60,
    row_type=PaymentRow,
    run=_run,
    undo=erasing.undo_sales,
)
