"""Gathering a file's rows into documents: invoices, and any credits and payments among them."""

from dataclasses import dataclass
from decimal import Decimal
from operator import attrgetter
from uuid import UUID

from cluckwork.commerce.orders.lines import MAX_LINES
from cluckwork.core.messages import Message, msg
from cluckwork.core.text import name_key
from cluckwork.transfer.imports import keys
from cluckwork.transfer.imports.directory import Mention
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.invoices.columns import InvoiceRow
from cluckwork.transfer.reading.cells import show
from cluckwork.transfer.reading.problems import bad_cell, needed

CREDITS = ("credit_note", "payment")
MONEY_KINDS = (*CREDITS, "refund")  # The documents that are no orders.
# What belongs to the whole invoice. Its rows may repeat it or leave it empty.
_SHARED = ("customer_id", "customer", "date", "due_date", "paid_date", "currency")
_FIRST_GIVEN = ("id", "method", "note", "status", "kind")
_COMMON = attrgetter(*_SHARED, *_FIRST_GIVEN)
_LINE_FIELDS = {"product", "product_id", "description", "quantity", "unit_price", "subtotal"}


@dataclass(slots=True)
class Document:
    """Its first row holds all that its rows share. Amounts are in minor units, and positive."""

    number: str | None
    rows: list[InvoiceRow]
    id: UUID | None = None
    kind: str = "invoice"
    total: int = 0
    # The net amount and the tax of each row, and then of shipping and of an adjustment.
    lines: tuple[int, ...] = ()
    paid: int | None = None  # Money, where the file tells it apart from credits.
    settled: int = 0  # By money or by credits.
    credited: int = 0  # By the file's own credits and payments.
    written_off: int = 0
    spent_elsewhere: int = 0  # Of a credit: what it settled that is not in the file.
    customer_id: UUID | None = None
    has_balance: bool = False  # Whether the file says what is owed, and not only what was paid.
    stored: bool = False
    updated: bool = False

    @property
    def head(self) -> InvoiceRow:
        return self.rows[0]

    @property
    def customer(self) -> Mention:
        return Mention(self.head.customer_id, self.head.customer)

    @property
    def owed(self) -> int:
        return self.total - self.settled - self.written_off

    def content(self) -> tuple[object, ...]:
        """What one that has neither a number nor an id is remembered by."""
        row = self.head
        product = row.product_id or row.product or row.description
        amount = row.figure if row.unit_price is None else None  # Beside a price it adds nothing.
        quantity: Decimal | int | None = row.quantity
        if quantity is not None and quantity == int(quantity):
            quantity = int(quantity)
        customer = _fold(row.customer_id or row.customer)
        return customer, row.date, _fold(product), quantity, row.unit_price, amount


async def gather(job: Job[InvoiceRow]) -> list[Document]:
    groups: dict[object, Document] = {}
    for row in job.rows:
        number = row.number or (None if keys.record_id(row.id) else row.id)
        key: object = number or row.id or row.line
        if row.kind in MONEY_KINDS:  # These have series of numbers of their own.
            key = (row.kind, key) if row.kind == "credit_note" and not row.pays else row.line
        if document := groups.get(key):
            document.rows.append(row)
        else:
            groups[key] = Document(number, [row])
    has_lines, ids = not _LINE_FIELDS.isdisjoint(job.titles), set()
    documents = list(groups.values())
    async for batch in job.batches(documents, counted=False):
        for document in batch:
            head = document.head
            for row in document.rows[1:]:
                with job.problems.caught(row.line):
                    _join(head, row, has_lines)
            document.kind, document.id = head.kind or "invoice", keys.record_id(head.id)
            if document.id and document.id in ids:
                job.problems.add(
                    head.line, "id", msg("An invoice with another number has this id.")
                )
            ids.add(document.id)
            if job.is_sound(head) and not head.never_happened():
                with job.problems.caught(head.line):
                    _check(document)
    return documents


def _check(document: Document) -> None:
    if not any(document.customer):
        raise needed("customer")
    if not document.head.date:
        raise needed("date")
    if len(document.rows) > MAX_LINES:
        raise bad_cell(
            "number", msg("An invoice has at most {most} lines. Split it.", most=MAX_LINES)
        )


def _join(head: InvoiceRow, row: InvoiceRow, has_lines: bool) -> None:
    if not has_lines:
        raise bad_cell("number", msg("Row {row} has the same invoice number.", row=head.line))
    if _COMMON(row) == _COMMON(head):
        return
    if row.status and head.status and row.never_happened() != head.never_happened():
        raise bad_cell("status", _differs(row.status, head.status, head))
    for field in (*_FIRST_GIVEN, *_SHARED):
        first, value = getattr(head, field), getattr(row, field)
        if first is None:
            setattr(head, field, value)
        elif field in _SHARED and value not in (None, first) and _fold(value) != _fold(first):
            raise bad_cell(field, _differs(value, first, head))
    row.status = head.status


def _differs(value: object, first: object, head: InvoiceRow) -> Message:
    return msg(
        "{value} differs from {first} in row {row}, which is the same invoice.",
        value=show(value),
        first=show(first),
        row=head.line,
    )


def _fold(value: object) -> str:
    return name_key(str(value))
