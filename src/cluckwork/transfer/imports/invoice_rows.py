"""Gathering a file's rows into invoices, and a row's cells into quantities and prices."""

from dataclasses import dataclass
from uuid import UUID

from cluckwork.commerce.orders.pricing import MAX_LINES
from cluckwork.core.text import name_key
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports import invoice_columns, keys, words
from cluckwork.transfer.imports.directory import Mention
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import InvoiceRow
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import bad_cell, blaming

# What belongs to the whole invoice. Its rows may repeat it or leave it empty.
_SHARED = ("customer_id", "customer", "date", "due_date", "paid_date", "amount_paid", "currency")
_FIRST_GIVEN = ("id", "method", "note", "status")
_LINE_FIELDS = {"product", "product_id", "quantity", "unit_price"}
_REPEATED_TOTAL = (
    "Every line of this invoice has this same amount. If it is each line's own, say so with "
    "--map amount=COLUMN. If it is the invoice's total, keep one row, or add the lines' prices."
)

Part = tuple[int, int | None]  # A quantity, and its price unless that is the list price.


@dataclass(slots=True)
class Invoice:
    number: str | None
    rows: list[InvoiceRow]
    id: UUID | None = None
    key: bytes | None = None  # For one with neither a number nor an id.

    @property
    def head(self) -> InvoiceRow:
        return self.rows[0]

    @property
    def customer(self) -> Mention:
        return Mention(self.head.customer_id, self.head.customer)


async def gather(job: Job[InvoiceRow]) -> list[Invoice]:
    """The file's invoices. The first row of each holds all that its rows share."""
    invoice_columns.interpret(job)
    groups: dict[object, Invoice] = {}
    for row in job.rows:
        number = row.number or (None if keys.record_id(row.id) else row.id)
        groups.setdefault(number or row.id or row.line, Invoice(number, [])).rows.append(row)
    has_lines = not _LINE_FIELDS.isdisjoint(job.summary.columns)
    may_repeat_totals = invoice_columns.may_repeat_totals(job)
    occurrences, ids = keys.Occurrences(), set()
    invoices = []
    async for batch in job.batches(list(groups.values()), counted=False):
        for invoice in batch:
            head = invoice.head
            for row in invoice.rows[1:]:
                with job.problems.caught(row.line):
                    _join(head, row, has_lines)
            invoice.id = keys.record_id(head.id)
            if invoice.id and invoice.id in ids:
                job.problems.add(head.line, "id", "An invoice with another number has this id.")
            ids.add(invoice.id)
            if not (invoice.number or invoice.id):
                invoice.key = occurrences.key_of("invoice", *_content(head))
            if (
                may_repeat_totals
                and has_lines
                and not head.never_happened()
                and _repeats_one_amount(invoice)
            ):
                job.problems.add(head.line, "amount", _REPEATED_TOTAL)
            invoices.append(invoice)
    return invoices


def check_head(invoice: Invoice) -> None:
    if not any(invoice.customer):
        raise bad_cell("customer", "It is empty. An invoice needs a customer.")
    if not invoice.head.date:
        raise bad_cell("date", "It is empty. An invoice needs a date.")
    if len(invoice.rows) > MAX_LINES:
        raise bad_cell("number", f"An invoice has at most {MAX_LINES} lines. Split it.")


def check_paid_in_full(head: InvoiceRow) -> None:
    """A paid date alone pays the whole invoice, so nothing else may say that some is owed."""
    if head.amount_paid is None and (head.amount_due or head.status in words.STILL_OWED):
        field = "amount_due" if head.amount_due else "status"
        raise bad_cell(
            "paid_date",
            "The row has a paid date, but says that money is still owed. Give what was paid in an "
            f"amount_paid column or, if it was paid in full, pass --map {field}=.",
        )


def parts_of(tx: Tx, row: InvoiceRow) -> list[Part]:
    quantity = row.quantity or 1
    with blaming("amount"):
        amount = tx.minor_units_or_none(row.amount)
    if row.unit_price is not None:
        with blaming("unit_price"):
            price = tx.minor_units(row.unit_price, "unit_price")
        if row.quantity is None and amount != price:
            raise bad_cell("quantity", "It is empty. A unit price needs a quantity.")
        return [(quantity, price)]
    if amount is None:
        if not (row.quantity and (row.product or row.product_id)):
            raise bad_cell("amount", "A row needs an amount, or a quantity and a unit price.")
        return [(quantity, None)]
    # Three for 10.00 is two at 3.33 and one at 3.34, since nothing is ever rounded.
    price, dearer = divmod(amount, quantity)
    return [(quantity - dearer, price), (dearer, price + 1)] if dearer else [(quantity, price)]


def check_amount(tx: Tx, row: InvoiceRow, total_minor: int | None) -> None:
    """Beside a unit price, an amount is the line's or the whole invoice's."""
    if row.amount is None or row.unit_price is None:
        return
    line_minor = (row.quantity or 1) * tx.minor_units(row.unit_price)
    if tx.minor_units(row.amount) not in (line_minor, total_minor):
        raise bad_cell(
            "amount",
            f"{row.amount} is not the quantity times the unit price, {tx.money(line_minor)}. "
            "Pass --map unit_price= to go by the amounts, or --map amount= to go by the prices.",
        )


def _repeats_one_amount(invoice: Invoice) -> bool:
    rows, amount = invoice.rows, invoice.head.amount
    same = all(row.amount == amount for row in rows)
    return bool(len(rows) > 1 and amount and same and any(row.unit_price is None for row in rows))


def _join(head: InvoiceRow, row: InvoiceRow, has_lines: bool) -> None:
    if not has_lines:
        raise bad_cell("number", f"Row {head.line} has the same invoice number.")
    for field in (*_FIRST_GIVEN, *_SHARED):
        first, value = getattr(head, field), getattr(row, field)
        if first is None:
            setattr(head, field, value)
        elif field in _SHARED and value not in (None, first) and _fold(value) != _fold(first):
            raise bad_cell(
                field,
                f"{show(value)} differs from {show(first)} in row {head.line}, "
                "which is the same invoice.",
            )
    if row.status and row.never_happened() != head.never_happened():
        raise bad_cell("status", f"It differs from row {head.line}, which is the same invoice.")


def _content(row: InvoiceRow) -> tuple[object, ...]:
    customer, product = row.customer_id or row.customer, row.product_id or row.product
    amount = row.amount if row.unit_price is None else None  # Beside a price it adds nothing.
    return _fold(customer), row.date, _fold(product), row.quantity, row.unit_price, amount


def _fold(value: object) -> str:
    return name_key(str(value))
