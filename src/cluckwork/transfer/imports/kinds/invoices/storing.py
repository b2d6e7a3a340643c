"""Storing a file's new invoices, and the payments of new and old ones."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from uuid import UUID

from cluckwork.commerce import ledger
from cluckwork.commerce.allocations import settling
from cluckwork.commerce.orders import posting
from cluckwork.core.errors import Refusal
from cluckwork.core.messages import msg
from cluckwork.core.text import MAX_TEXT_LENGTH, clean_text
from cluckwork.transfer.imports import accounts, keys
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices import balances, lines
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import (
    MONEY_KINDS,
    Document,
)
from cluckwork.transfer.imports.kinds.invoices.paying import Paying

_BLAMED = {"due_before_order": "due_date", "amount_too_large": "amount"}


async def store(
    job: Job[InvoiceRow],
    catalogue: lines.Catalogue,
    documents: Sequence[Document],
    unkeyed: dict[int, bytes],
) -> None:
    tx = job.tx
    invoices = [each for each in documents if each.kind not in MONEY_KINDS]
    paid_since = [
        d for d in invoices if d.stored and (d.settled or d.written_off) and not job.seen_before
    ]
    new = [each for each in documents if not each.stored]
    locked = await accounts.lock(tx, (d.customer_id for d in (*paid_since, *new) if d.customer_id))
    _refuse_credits_spent_elsewhere(job, locked, documents)
    await balances.replace(job, locked, new)
    paying, days = Paying(job, locked), list[tuple[UUID, date]]()
    await paying.load()
    async for batch in job.batches(paid_since, counted=False):
        await paying.catch_up(batch)
    # A customer at a time, so that each balance row is rewritten once and not in every batch.
    new = sorted((d for d in invoices if not d.stored), key=lambda each: each.customer_id or 0)
    async for batch in job.batches(new):
        orders = []
        for each in batch:
            assert each.customer_id
            order = await _order(catalogue, locked[each.customer_id], each)
            try:
                posting.check(tx, order)
            except Refusal as refusal:
                job.problems.refuse(each.head.line, refusal, _BLAMED.get(refusal.code, "date"))
            orders.append(order)
            if not paying.pay_new(each):
                days.append((each.customer_id, order.order_date))
            _record(job, each, order)
        if not job.problems.lines:
            await posting.post(tx, orders)
            await keys.remember(
                job,
                {
                    unkeyed[d.head.line]: o.id
                    for d, o in zip(batch, orders, strict=True)
                    if d.head.line in unkeyed
                },
            )
        await paying.post()
    if not job.problems.lines:
        await settling.settle(tx, settling.first_days(days))
    job.summary.created += len(new)
    job.summary.updated += (updated := sum(each.updated for each in invoices))
    job.summary.unchanged += len(invoices) - len(new) - updated


async def _order(
    catalogue: lines.Catalogue, account: ledger.Account, invoice: Document
) -> posting.Unsaved:
    head, is_opening = invoice.head, invoice.kind == "opening_balance"
    assert head.date
    assert invoice.id
    prose = (
        clean_text(r.description)
        for r in invoice.rows
        if r.description and not (r.product or lines.label_of(r))
    )
    return posting.Unsaved(
        id=invoice.id,
        account=account,
        order_date=head.date,
        due_date=head.due_date,
        status="confirmed",
        history=True,
        lines=() if is_opening else await catalogue.lines(invoice),
        opening_minor=invoice.total if is_opening else None,
        note="\n".join(filter(None, (head.note, *prose)))[:MAX_TEXT_LENGTH] or None,
        external_reference=invoice.number,
    )


def _record(job: Job[InvoiceRow], invoice: Document, order: posting.Unsaved) -> None:
    job.journal.add("sales_order", order.id, paid_minor=invoice.paid)
    job.add_to_total(
        "opening_balance" if invoice.kind == "opening_balance" else "invoiced", invoice.total
    )
    if job.shows(invoice.head.line):
        money = job.tx.money
        job.show(
            invoice.head.line,
            number=invoice.number,
            customer=order.account.name,
            date=order.order_date,
            due_date=order.due(job.tx),
            tax=money(order.totals.tax_minor) if order.totals.tax_minor else None,
            total=money(order.total_minor),
            outstanding=money(invoice.owed),
        )


def _refuse_credits_spent_elsewhere(
    job: Job[InvoiceRow], locked: dict[UUID, ledger.Account], documents: Sequence[Document]
) -> None:
    """A credit that is used up must have settled something here, or it would come in as unused."""
    room: Counter[UUID | None] = Counter(
        {id: max(a.outstanding_minor, 0) for id, a in locked.items()}
    )
    for each in documents:
        room[each.customer_id] += each.total if each.kind == "refund" else 0
    for each in documents:
        if each.kind == "credit_note" and each.spent_elsewhere and not each.stored:
            room[each.customer_id] -= each.spent_elsewhere
            if room[each.customer_id] < 0:
                cause = msg(
                    "The file says that {spent} of this credit has been used, but no invoice in "
                    "the file or the books accounts for it. Add that invoice or refund, or take "
                    "the row out.",
                    spent=job.tx.money(each.spent_elsewhere),
                )
                field = "amount_due" if "amount_due" in job.titles else "status"
                job.problems.add(each.head.line, field, cause)
