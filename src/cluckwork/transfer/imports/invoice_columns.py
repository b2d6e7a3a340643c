"""What an invoice file's columns mean, where their titles alone leave a doubt."""

import re

from cluckwork.transfer.imports import words
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import InvoiceRow
from cluckwork.transfer.reading.cells import show

_NOT_READ = re.compile(r"discount|(tax|vat|gst)(?!.*(type|able|code|no|number|id)$)|sales_tax")


def interpret(job: Job[InvoiceRow]) -> None:
    if "amount_due" in job.summary.columns:
        _use_amount_due(job)
    _refuse_paid_marks(job)
    _note_tax_and_discount(job)


def describes_products(job: Job[InvoiceRow]) -> bool:
    return "description" in _title(job, "product")


def _use_amount_due(job: Job[InvoiceRow]) -> None:
    """Alone, what is still due is the invoice. Beside a full amount it tells no payment's date."""
    columns = job.summary.columns
    title = columns.pop("amount_due")
    if columns.keys().isdisjoint(["amount", "unit_price"]):
        columns["amount"] = title
        for row in job.rows:  # What was paid has been taken off already.
            row.amount, row.amount_paid, row.paid_date = row.amount_due, None, None
        unused = [columns.pop(name) for name in ("amount_paid", "paid_date") if name in columns]
        job.summary.unused_columns += unused
        return
    job.summary.unused_columns.append(title)
    if "amount_paid" not in columns:
        job.summary.notes.append(
            f"Invoices came in at their full amounts, whatever {show(title)} says. Import their "
            "payments too or, to bring in only what is still owed, give --map amount=COLUMN."
        )


def _refuse_paid_marks(job: Job[InvoiceRow]) -> None:
    """A column called Paid may hold 1 and 0 for yes and no."""
    if _title(job, "amount_paid") != "paid" or _is_mapped(job, "amount_paid"):
        return
    paid = [row for row in job.rows if row.amount_paid]
    if paid and all(row.amount_paid == 1 for row in paid):
        job.problems.add(
            paid[0].line,
            "amount_paid",
            "The column holds only 1 and 0, which may mean yes and no. If they are amounts, say so "
            "with --map amount_paid=COLUMN. If not, put in the amounts that were paid.",
        )


def _note_tax_and_discount(job: Job[InvoiceRow]) -> None:
    unused = job.summary.unused_columns
    if titles := [show(title) for title in unused if _NOT_READ.match(words.plain(title))]:
        job.summary.notes.append(
            f"Tax and discounts are not read ({', '.join(titles)}). Check that the prices or "
            "amounts include them."
        )


def may_repeat_totals(job: Job[InvoiceRow]) -> bool:
    title = set(_title(job, "amount").split("_"))
    chosen = _is_mapped(job, "amount")
    return not (chosen or title <= {"amount", job.tx.farm.currency.code.casefold()}) and (
        title.isdisjoint(["line", "item", "lineamount", "linetotal", "itemamount"])
    )


def _title(job: Job[InvoiceRow], field: str) -> str:
    return words.plain(job.summary.columns.get(field, ""))


def _is_mapped(job: Job[InvoiceRow], field: str) -> bool:
    return field in map(words.plain, job.options.mapped())
