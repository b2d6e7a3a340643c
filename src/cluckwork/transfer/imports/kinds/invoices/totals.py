"""The total of each document, held to the file's own rows of totals."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import msg
from cluckwork.core.money import within_range
from cluckwork.transfer.imports import reconciling
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices import lines, settlement
from cluckwork.transfer.imports.kinds.invoices.arithmetic import PARTS, STATED, Arithmetic
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.imports.kinds.invoices.documents import CREDITS, MONEY_KINDS, Document
from cluckwork.transfer.reading.problems import bad_cell

_FIGURES = (*STATED, *PARTS, "amount_paid", "amount_due", "written_off")


async def work_out(
    job: Job[InvoiceRow], documents: Sequence[Document], live: Sequence[Document]
) -> None:
    present = [field for field in _FIGURES if field in job.titles]
    sums = Arithmetic(
        currency=job.tx.farm.currency,
        titles=job.titles,
        varying={
            field
            for field in present
            if any(
                len({getattr(r, field) for r in d.rows} - {None}) > 1
                for d in documents
                if len(d.rows) > 1
            )
        },
        chosen={field for field in present if job.is_mapped(field)},
        signed=job.table.with_percent_sign,
        prices_include_tax=job.tx.farm.prices_include_tax,
    )
    has_balances = "amount_due" in job.titles and any(
        row.amount_due is not None for row in job.rows
    )
    async for batch in job.batches(live, counted=False):
        for each in batch:
            for row in each.rows:
                if not (row.unit_price and row.quantity) and job.is_sound(row):
                    with job.problems.caught(row.line):
                        _check_row(row, alone=len(each.rows) == 1)
            if all(map(job.is_sound, each.rows)):
                with job.problems.caught(
                    each.head.line, "amount" if "amount" in job.titles else "total"
                ):
                    _total(sums, each)
                    settlement.read(sums, each, has_balances)
    if (
        live
        and not job.problems.lines
        and not any(d.total or d.id or d.head.unit_price == 0 for d in live)
    ):
        text = msg(
            "Every invoice comes to nothing. If the amounts are formulas, have the spreadsheet "
            "recalculate them, and save the file again."
        )
        raise Invalid("no_amounts", text)
    for field in present:
        reconciling.check_totals(
            job, field, *(_once_each(sums, d, field) for d in (live, documents))
        )
    if job.titles.keys().isdisjoint(STATED):  # The total then stands under the prices.
        totals = ((each.head.line, Decimal(job.tx.money(each.total).amount)) for each in live)
        reconciling.check_totals(job, "unit_price", totals)


def _once_each(
    sums: Arithmetic, documents: Sequence[Document], field: str
) -> Iterator[tuple[int, Decimal]]:
    for each in documents:
        amount = Decimal(sums.whole(each.rows, field) or 0).scaleb(-sums.currency.digits)
        yield each.head.line, -abs(amount) if each.kind in CREDITS else amount


def _check_row(row: InvoiceRow, *, alone: bool) -> None:
    if (
        row.unit_price is None
        and row.figure is None
        and (alone or row.quantity or row.product or row.product_id)
    ):
        field = "unit_price" if row.quantity else "amount"
        raise bad_cell(field, msg("A row needs an amount, or a quantity and a unit price."))
    if row.unit_price and row.quantity is None and row.figure is None:
        raise bad_cell("quantity", msg("It is empty. A unit price needs a quantity."))
    if alone and row.quantity == 0 and row.figure is None:
        raise bad_cell("quantity", msg("It must be above zero."))


def _total(sums: Arithmetic, document: Document) -> None:
    if (
        document.kind in MONEY_KINDS
        and (stated := sums.whole(document.rows, "total"))
        and "total" not in sums.varying
    ):
        document.total = abs(stated)  # Programs differ in which of a credit's cells are negative.
    else:
        way = sums.work_out(document.rows)
        document.total = abs(way.total)
        if way.total < 0 and document.kind not in MONEY_KINDS:
            document.kind = "credit_note"
        if document.kind not in MONEY_KINDS:
            document.lines = lines.packed(way)
    within_range(document.total, "amount")
