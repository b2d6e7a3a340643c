"""The columns of a file of invoices, and what they mean where their headers leave a doubt."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Annotated

from cluckwork.core.inputs import Day, Name, Text
from cluckwork.core.messages import msg
from cluckwork.production.units import Eggs
from cluckwork.transfer import words
from cluckwork.transfer.imports import reconciling
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.rows import (
    VOID,
    BookRow,
    Number,
    Percentage,
    Word,
    YesOrNo,
    meaning,
)
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.headers import mapping
from cluckwork.transfer.words import usual

_KINDS = ("invoice", "cash_sale", "opening_balance", "credit_note", "payment", "refund")
Kind = Annotated[str, meaning(**{kind: f"is_{kind}" for kind in _KINDS})]
Status = Annotated[
    str,
    meaning(
        issued="is_issued", unpaid="is_owed", partial="is_part_paid", paid="is_paid", void="is_void"
    ),
]


@dataclass(slots=True)
class InvoiceRow(BookRow):
    id: Name | None = column(Holds.CODE, "invoice id, order id")
    number: Name | None = column(
        Holds.CODE, f"{usual('invoice', 'number')}, ref no, reference, invoice reference"
    )
    customer_id: Name | None = column(Holds.CODE, usual("customer_id"))
    customer: Name | None = column(
        Holds.TEXT,
        f"{usual('customer', 'name')}, account name",
        required=True,
        unless="customer_id",
        heading=True,
    )
    date: Day | None = column(Holds.DATE, usual("invoice_date", "date"), required=True)
    due_date: Day | None = column(Holds.DATE, usual("due_date"))
    product_id: Name | None = column(Holds.CODE, usual("product_id"))
    product: Name | None = column(Holds.TEXT, usual("product"))
    description: str | None = column(Holds.TEXT, usual("description"))
    quantity: Number | None = column(Holds.NUMBER, usual("quantity"))
    unit: Name | None = column(Holds.TEXT, usual("unit"))
    eggs_per_unit: Eggs | None = column(Holds.COUNT)
    unit_price: Number | None = column(Holds.MONEY, usual("unit_price"))
    discount: Number | None = column(
        Holds.MONEY, usual("discount"), diverts=("discount_percent", "%")
    )
    discount_percent: Percentage | None = column(Holds.PERCENT, usual("discount_percent"))
    discount_amount: Number | None = column(Holds.MONEY, usual("discount_amount"))
    invoice_discount: Number | None = column(Holds.MONEY, usual("invoice_discount"))
    subtotal: Number | None = column(Holds.MONEY, usual("subtotal"))
    amount: Number | None = column(
        Holds.MONEY,
        usual("amount"),
        required=True,
        unless="unit_price quantity subtotal total amount_due",
    )
    tax: Number | None = column(
        Holds.MONEY,
        f"tax amount, item tax amount, tax, {usual('tax')}",
        diverts=("tax_percent", "%"),
    )
    taxes: Number | None = column(
        Holds.MONEY, usual("taxes"), combine=sum, diverts=("tax_percent", "%")
    )
    tax_total: Number | None = column(Holds.MONEY, usual("tax_total"))
    tax_percent: Percentage | None = column(Holds.PERCENT, usual("tax_percent"))
    shipping: Number | None = column(Holds.MONEY, usual("shipping"))
    adjustment: Number | None = column(Holds.MONEY, usual("adjustment"), combine=sum)
    total: Number | None = column(Holds.MONEY, usual("total"))
    amount_paid: Number | None = column(
        Holds.MONEY, usual("amount_paid"), diverts=("is_paid", r"^[^\W\d]+$")
    )
    is_paid: YesOrNo | None = column(Holds.TEXT)
    written_off: Number | None = column(Holds.MONEY, usual("written_off"))
    amount_due: Number | None = column(Holds.MONEY, usual("amount_due"))
    paid_date: Day | None = column(Holds.DATE, usual("paid_date"))
    method: Word | None = column(Holds.TEXT, usual("method"))
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    note: Text | None = column(Holds.TEXT, usual("note"))
    status: Status | None = column(Holds.TEXT, f"invoice status, {usual('status')}")
    kind: Kind | None = column(Holds.TEXT, usual("kind"))
    # A general ledger has a row for each account that a transaction touches.
    account: str | None = column(Holds.TEXT, usual("account"))
    transaction_id: str | None = column(Holds.CODE)
    pays: str | None = None  # The invoice that a ledger's payment or credit is for.

    @property
    def figure(self) -> Decimal | None:
        """The first of its amounts that says what the row comes to."""
        given = (self.amount, self.subtotal, self.total, self.amount_due)
        return next((each for each in given if each is not None), None)


def interpret(job: Job[InvoiceRow]) -> None:
    """Leave each field of each row meaning what its name says."""
    is_ledger = _read_ledger(job)
    for field in ("account", "transaction_id"):
        if field in job.titles:
            job.set_aside(field)
    if "amount_due" in job.titles and _is_running_total(job.rows):
        job.note(
            msg("{column} is a running total, and was not read.", column=job.titles["amount_due"])
        )
        job.set_aside("amount_due")
    _heed_amount(job)
    if "taxes" in job.titles:
        job.titles.setdefault("tax", job.titles["taxes"])
    is_xero = words.key(job.titles.get("unit_price", "")) == "unitamount"
    if is_xero and "discount" in job.titles:  # Its Discount is always a percentage.
        job.titles.setdefault("discount_percent", job.titles["discount"])
        job.table.with_percent_sign.add("discount_percent")
    for row in job.rows:
        if is_xero and row.discount and abs(row.discount) <= 100:
            row.discount_percent, row.discount = row.discount, None
        row.tax = row.taxes if row.tax is None else row.tax
        if row.is_paid and row.status in (None, "issued"):
            row.status = "paid" if row.is_paid == "yes" else "unpaid"
    _refuse_paid_marks(job)
    _ask_what_is_due(job)
    if is_ledger:
        return
    # No column can change what the file itself says an invoice comes to, or what is left of it.
    if "amount_due" not in job.titles:
        reconciling.refuse_unread(reconciling.may_be_money(job, "hints_at_payment", by_looks=False))
    if "total" not in job.titles and not job.titles.keys().isdisjoint(
        ["amount", "subtotal", "unit_price", "quantity"]
    ):
        unread = reconciling.may_be_money(job, "hints_at_charge")
        reconciling.refuse_unread(
            [c for c in unread if not reconciling.mentions(c, "hints_at_debt")]
        )


def _heed_amount(job: Job[InvoiceRow]) -> None:
    """Naming the balance as the amount, or ignoring the amount, overrules the other amounts."""
    overruled: tuple[str, ...] = ()
    if ("amount", "") in job.options.mapped():
        overruled = ("subtotal", "total")
    elif words.key(job.titles.get("amount", "")) in words.keys("amount_due"):
        overruled = ("subtotal", "total", "amount_paid", "paid_date", "tax", "taxes", "tax_total")
    for field in overruled:
        if field in job.titles and not job.is_mapped(field):
            job.set_aside(field)


def _read_ledger(job: Job[InvoiceRow]) -> bool:
    """Of a general ledger, only the receivable account says what customers owe."""
    if "account" not in job.titles or "kind" in job.titles:
        return False
    names = {row.account for row in job.rows}
    receivable = {name for name in names if name and words.key(name) in words.keys("receivable")}
    if not receivable or receivable == names:
        return False
    transactions = defaultdict(list)
    for row in job.rows:
        transactions[row.transaction_id or (row.number, row.date)].append(row)
    for rows in transactions.values():
        others = [row for row in rows if row.account not in receivable]
        for row in others:
            row.status, row.id, row.number = VOID, None, None
        for row in (row for row in rows if row.account in receivable):
            row.total, row.amount, row.subtotal = row.figure, None, None
            row.tax = sum((other.tax for other in others if other.tax), Decimal(0))
            if (row.total or 0) < 0:
                # Money raises another account, where a credit note lowers the sales.
                paid = not others or any((other.figure or 0) > 0 for other in others)
                row.kind = "payment" if paid else "credit_note"
                row.pays, row.number, row.id = row.number, None, row.transaction_id
    job.titles.setdefault("total", job.titles.get("amount", ""))
    job.note(msg("The file is a general ledger, so only its receivable account was read."))
    return True


def _is_running_total(rows: list[InvoiceRow]) -> bool:
    """Whether each balance is the last one plus the row's amount, or starts afresh from it."""
    last, ran = Decimal(0), False
    for row in rows:
        amount = next((n for n in (row.amount, row.subtotal, row.total) if n is not None), None)
        if amount is None or row.amount_due is None:
            continue
        if row.amount_due not in (amount, last + amount):
            return False
        ran, last = ran or row.amount_due != amount, row.amount_due
    return ran


def _ask_what_is_due(job: Job[InvoiceRow]) -> None:
    """Beside a paid amount and no other, Amount Due may be before that payment or after it."""
    title = job.titles.get("amount_due", "")
    vague = words.key(title) in words.keys("due_before_or_after") and not job.is_mapped(
        "amount_due"
    )
    if vague and job.titles.keys().isdisjoint(["amount", "subtotal", "total", "unit_price"]):
        for row in islice((row for row in job.rows if row.amount_paid and row.amount_due), 1):
            job.problems.add(
                row.line,
                "amount_due",
                msg("It may be the invoice's whole amount, or what is left after the payment."),
                mapping(msg("If it is the whole amount"), "total", title),
                mapping(msg("If it is what is left"), "amount_due", title),
            )


def _refuse_paid_marks(job: Job[InvoiceRow]) -> None:
    """A column called Paid may hold 1 and 0 for yes and no."""
    title = job.titles.get("amount_paid", "")
    paid = [row for row in job.rows if row.amount_paid]
    vague = words.key(title) in words.keys("is_paid") and not job.is_mapped("amount_paid")
    if vague and paid and all(row.amount_paid == 1 for row in paid):
        job.problems.add(
            paid[0].line,
            "amount_paid",
            msg("The column holds only 1 and 0, which may mean yes and no."),
            mapping(msg("If they do"), "is_paid", title),
            mapping(msg("If they are amounts"), "amount_paid", title),
        )
