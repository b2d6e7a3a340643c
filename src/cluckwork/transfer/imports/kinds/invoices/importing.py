"""A file of invoices, from its rows to its orders."""

from collections import Counter
from collections.abc import Sequence

from cluckwork.core import clock
from cluckwork.core.messages import msg
from cluckwork.transfer.imports import accounts, erasing
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices import columns, lines, matching, settlement
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import (
    MONEY_KINDS,
    Document,
    gather,
)
from cluckwork.transfer.imports.kinds.invoices.storing import store
from cluckwork.transfer.imports.kinds.invoices.totals import work_out
from cluckwork.transfer.imports.kinds.payments import storing as payments
from cluckwork.transfer.imports.kinds.payments.columns import TOTAL_OF


async def _run(job: Job[InvoiceRow]) -> None:
    columns.interpret(job)
    documents = await gather(job)
    live = [d for d in documents if not d.head.never_happened() and job.is_sound(d.head)]
    buyers, catalogue = accounts.Customers(job), lines.Catalogue(job)
    await buyers.load(each.customer for each in documents)
    await catalogue.load(live)
    for each in live:
        with job.problems.caught(each.head.line, "customer"):
            # A stored invoice says which namesake is meant, so that refusal waits for new ones.
            if not (
                each.head.customer
                and not each.head.customer_id
                and len(buyers.called(each.head.customer)) > 1
            ):
                each.customer_id = found["id"] if (found := buyers.find(each.customer)) else None
    await catalogue.fill_in_prices(live)
    await work_out(job, documents, live)
    unkeyed = await matching.find_stored(
        job, buyers, [d for d in documents if d.kind not in MONEY_KINDS]
    )
    job.summary.left_out += sum(
        d.kind in MONEY_KINDS and d.head.never_happened() for d in documents
    )

    await matching.find_stored_credits(job, [d for d in live if d.kind in MONEY_KINDS])
    new = [each for each in live if not each.stored]
    await buyers.add_missing((each.customer, each.head.line) for each in new)
    await catalogue.add_missing([each for each in new if each.kind not in MONEY_KINDS])
    for each in (d for d in live if not (d.stored and d.customer_id)):
        each.id = each.id or clock.new_id()  # Ids keep the file's order.
        with job.problems.caught(each.head.line, "customer"):
            each.customer_id = (await buyers.require(each.customer))["id"]
    live = [each for each in live if each.customer_id and all(map(job.is_sound, each.rows))]
    pieces = settlement.apply_credits(live)
    await store(job, catalogue, live, unkeyed)
    if not job.problems.lines:
        rows = [settlement.payment_row(job, piece) for piece in pieces if not piece[0].stored]
        await payments.store(job, rows, buyers, replacing=False)
    _lead(job, live, pieces)


def _lead(
    job: Job[InvoiceRow], documents: Sequence[Document], pieces: Sequence[settlement.Piece]
) -> None:
    figures: Counter[str] = Counter(invoiced=0, paid=0)
    for each in documents:
        if each.kind not in MONEY_KINDS:
            figures["opening_balance" if each.kind == "opening_balance" else "invoiced"] += (
                each.total
            )
            figures["tax"] += sum(each.lines[1::2])
            figures["paid"] += each.paid or 0
            figures["credited"] += each.settled - (each.paid or 0) - each.credited
            figures["written_off"] += each.written_off
    for credit, _, amount_minor in pieces:
        figures[TOTAL_OF[credit.kind]] += amount_minor
    owed = figures["invoiced"] + figures["opening_balance"] + figures["refunded"]
    owed -= figures["paid"] + figures["credited"] + figures["written_off"]
    leading = {"invoiced": figures["invoiced"], "paid": figures["paid"], "owed": owed}
    job.lead_with(**leading | +figures)


INVOICES = Importer(
    name="invoices",
    title=msg("Invoices"),
    rank=50,
    row_type=InvoiceRow,
    run=_run,
    undo=erasing.undo_sales,
)
