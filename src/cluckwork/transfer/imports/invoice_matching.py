"""Telling a file's new invoices from those that the books have already."""

from uuid import UUID

from cluckwork.core import clock
from cluckwork.db.connection import Row
from cluckwork.transfer.imports import books, keys
from cluckwork.transfer.imports.directory import Directory
from cluckwork.transfer.imports.invoice_rows import Invoice, check_head, parts_of
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import InvoiceRow
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import bad_cell

_WITH_ZEROS = """
    SELECT ltrim(external_reference, '0'), order_date, external_reference FROM orders
    WHERE farm_id = :farm AND external_reference LIKE '0%'
"""


async def sort_out(
    job: Job[InvoiceRow], buyers: Directory, invoices: list[Invoice]
) -> tuple[list[Invoice], list[tuple[Invoice, UUID, UUID]]]:
    """The new invoices, and the stored ones that the file marks paid."""
    new, marked_paid = [], []
    await buyers.load(each.customer for each in invoices)
    async for batch in job.batches(invoices, counted=False):
        known = await keys.recall(job.tx, (each.key for each in batch if each.key))
        refs = [(known.get(each.key or b"", each.id), each.number) for each in batch]
        for invoice, order in zip(batch, await books.orders(job.tx, refs), strict=True):
            if invoice.head.never_happened():
                job.leave_out(invoice.head, bool(order and order["status"] == "confirmed"))
                continue
            if order is None:
                invoice.id = invoice.id or clock.new_id()  # Ids keep the file's order.
                new.append(invoice)
                continue
            job.summary.unchanged += 1
            _compare(job, buyers, invoice, order)
            if order["open_minor"] and (invoice.head.paid_date or invoice.head.amount_paid):
                marked_paid.append((invoice, order["id"], order["customer_id"]))
    await _refuse_lost_zeros(job, new)
    return new, marked_paid


def _compare(job: Job[InvoiceRow], buyers: Directory, invoice: Invoice, order: Row) -> None:
    if not all(map(job.is_sound, invoice.rows)):
        return
    with job.problems.caught(invoice.head.line):
        check_head(invoice)
        parts = [part for row in invoice.rows for part in parts_of(job.tx, row)]
        total = sum(quantity * (price or 0) for quantity, price in parts)
        buyer = order["customer_id"]
        priced = all(price is not None for _, price in parts)
        if (
            (priced and total != order["total_minor"])
            or invoice.head.date != order["order_date"]
            or invoice.head.due_date not in (None, order["due_date"])
            or not (invoice.key or buyers.could_be(invoice.customer, buyer))
        ):
            raise bad_cell(
                "number",
                f"The books have this invoice with other details: {order['customer']}, "
                f"{order['order_date']}, {job.tx.money(order['total_minor'])}, due "
                f"{order['due_date']}. An invoice is never edited. Take its rows out, or give "
                "them another number.",
            )


async def _refuse_lost_zeros(job: Job[InvoiceRow], new: list[Invoice]) -> None:
    """A spreadsheet that opens and saves a CSV file turns 0012 into 12, which looks new."""
    stored = {(short, day): full for short, day, full in await job.tx.all(_WITH_ZEROS)}
    for invoice in new:
        if full := stored.get((invoice.number, invoice.head.date)):
            cause = (
                f"The books have {show(full)} on the same day, so the spreadsheet has probably "
                "dropped its zeros. Put them back, or take the invoice's rows out."
            )
            job.problems.add(invoice.head.line, "number", cause)
