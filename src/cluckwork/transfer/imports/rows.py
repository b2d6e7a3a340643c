"""The columns of each kind of file: what they hold, their usual headers and their rules."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from cluckwork.commerce.payments.records import Kind
from cluckwork.core.inputs import Count, Day, Name, Quantity, TermsDays, Text
from cluckwork.core.money import Amount, PositiveAmount
from cluckwork.core.named import Status
from cluckwork.production.units import Eggs
from cluckwork.transfer.imports import words
from cluckwork.transfer.reading.columns import Holds, Row, column


def _not_negative(amount: Decimal) -> Decimal:
    if amount < 0:
        raise ValueError(
            "is negative. A credit note or a refund goes in a payments file, as a positive amount "
            "with its kind in a `kind` column"
        )
    return abs(amount)


Word = Annotated[Name, AfterValidator(words.plain)]
InvoiceKind = Annotated[Word, AfterValidator(words.invoice_kind)]
InvoiceStatus = Annotated[Word, AfterValidator(words.invoice_status)]
PaymentStatus = Annotated[Word, AfterValidator(words.payment_status)]
EntryStatus = Annotated[Word, AfterValidator(words.entry_status)]
Owed = Annotated[Amount, BeforeValidator(_not_negative)]
Paid = Annotated[PositiveAmount, BeforeValidator(_not_negative)]
InUse = Annotated[Status, BeforeValidator(words.register_status)]
Terms = Annotated[TermsDays, BeforeValidator(words.days_to_pay)]
PaymentKind = Annotated[Kind, BeforeValidator(words.payment_kind)]

_CUSTOMER = (
    "customer name, customer full name, contact name, client, client name, customer display name, "
    "display name, company, company name, business name, buyer, bill to, sold to, account name"
)
_CUSTOMER_ID = "customer no, customer number, customer code, client id, contact id, account number"
_PRODUCT = (
    "product name, item name, item, product service, product service name, "
    "product service full name, item product service, service"
)
_PRODUCT_ID = "product code, item code, sku, item id, inventory item code"
_INVOICE = "invoice no, invoice number, invoice num, inv no, order no, order number, doc number"
_METHOD = "payment method, payment type, payment mode, mode, paid by, paid via"
_NOTE = "notes, memo, comment, comments, remarks"


@dataclass(slots=True)
class BookRow(Row):
    id: str | None = None
    status: str | None = None
    currency: str | None = None

    def never_happened(self) -> bool:
        return self.status in words.NEVER_HAPPENED


@dataclass(slots=True)
class NamedRow(BookRow):
    name: str | None = None


@dataclass(slots=True)
class CustomerRow(NamedRow):
    id: Name | None = column(Holds.CODE, f"customer id, {_CUSTOMER_ID}, code")
    name: Name | None = column(
        Holds.TEXT, f"customer, {_CUSTOMER}, full name, contact", required=True
    )
    phone: Text | None = column(
        Holds.CODE,
        "phone number, phone numbers, phone no, telephone, tel, mobile, mobile number, cell",
    )
    email: Text | None = column(Holds.TEXT, "email address")
    address: Text | None = column(
        Holds.TEXT,
        "billing address, bill address, postal address, street address, po address line 1, street",
    )
    note: Text | None = column(Holds.TEXT, _NOTE)
    payment_terms_days: Terms | None = column(Holds.CODE, "payment terms, terms, terms days")
    credit_limit: Amount | None = column(Holds.MONEY)
    currency: Word | None = column(Holds.TEXT, "currency code")
    status: InUse | None = column(Holds.TEXT)


@dataclass(slots=True)
class ProductRow(NamedRow):
    id: Name | None = column(Holds.CODE, f"product id, {_PRODUCT_ID}, code")
    name: Name | None = column(Holds.TEXT, f"product, {_PRODUCT}, description", required=True)
    price: Amount | None = column(
        Holds.MONEY,
        "unit price, list price, sales price, sales price rate, sales unit price, selling price, "
        "rate",
    )
    currency: Word | None = column(Holds.TEXT, "currency code")
    grade: Name | None = column(Holds.TEXT, "egg grade")
    unit: Name | None = column(Holds.TEXT, "uom, unit of measure")
    eggs_per_unit: Eggs | None = column(Holds.COUNT)
    status: InUse | None = column(Holds.TEXT)


@dataclass(slots=True)
class InvoiceRow(BookRow):
    id: Name | None = column(Holds.CODE, "invoice id, order id")
    number: Name | None = column(Holds.CODE, f"{_INVOICE}, invoice, num, no, ref no, reference")
    customer_id: Name | None = column(Holds.CODE, _CUSTOMER_ID)
    customer: Name | None = column(
        Holds.TEXT, f"{_CUSTOMER}, contact, name", required=True, unless="customer_id"
    )
    date: Day | None = column(
        Holds.DATE,
        "invoice date, date, order date, sale date, issue date, transaction date, txn date",
        required=True,
    )
    due_date: Day | None = column(Holds.DATE, "due, date due, due on, payment due")
    product_id: Name | None = column(Holds.CODE, _PRODUCT_ID)
    product: Name | None = column(Holds.TEXT, f"{_PRODUCT}, description, item description")
    quantity: Quantity | None = column(Holds.NUMBER, "qty, item quantity")
    unit: Name | None = column(Holds.TEXT, "uom, unit of measure")
    eggs_per_unit: Eggs | None = column(Holds.COUNT)
    unit_price: Owed | None = column(Holds.MONEY, "unit amount, price, rate, item rate, price each")
    amount: Owed | None = column(
        Holds.MONEY,
        "line amount, line total, item amount, invoice amount, invoice total, total, "
        "total amount, debit",
        required=True,
        unless="unit_price quantity amount_due",
    )
    amount_due: Owed | None = column(
        Holds.MONEY, "amount owed, balance, balance due, open balance, opening balance, outstanding"
    )
    currency: Word | None = column(Holds.TEXT, "currency code")
    paid_date: Day | None = column(
        Holds.DATE, "date paid, paid on, payment date, settled date, fully paid on date"
    )
    amount_paid: Owed | None = column(
        Holds.MONEY, "paid amount, invoice amount paid, amount received, paid"
    )
    method: Word | None = column(Holds.TEXT, _METHOD)
    note: Text | None = column(Holds.TEXT, _NOTE)
    status: InvoiceStatus | None = column(Holds.TEXT, "invoice status")
    kind: InvoiceKind | None = column(Holds.TEXT, "type, transaction type, document type")


@dataclass(slots=True)
class PaymentRow(BookRow):
    id: Name | None = column(Holds.CODE, "payment id, payment no, payment number, transaction id")
    kind: PaymentKind | None = column(Holds.TEXT, "type, transaction type")
    invoice_id: Name | None = column(Holds.CODE, "order id")
    invoice: Name | None = column(Holds.CODE, f"{_INVOICE}, order, number")
    customer_id: Name | None = column(Holds.CODE, _CUSTOMER_ID)
    customer: Name | None = column(
        Holds.TEXT,
        f"{_CUSTOMER}, payer, received from, contact, name",
        required=True,
        unless="customer_id invoice invoice_id",
    )
    date: Day | None = column(
        Holds.DATE,
        "payment date, paid date, date paid, paid on, date received, date, transaction date",
        required=True,
    )
    amount: Paid | None = column(
        Holds.MONEY,
        "amount paid, paid amount, payment amount, amount received, amount, payment, paid, total",
        required=True,
    )
    currency: Word | None = column(Holds.TEXT, "currency code")
    method: Word | None = column(Holds.TEXT, _METHOD)
    reference: Text | None = column(
        Holds.CODE, "ref, ref no, reference no, receipt no, receipt number, check no, cheque no"
    )
    reason: Text | None = column(Holds.TEXT)
    note: Text | None = column(Holds.TEXT, _NOTE)
    status: PaymentStatus | None = column(Holds.TEXT, "payment status")


@dataclass(slots=True)
class EntryRow(BookRow):
    """The farm's grades add a column each, which arrives in `extra`."""

    flock: Name | None = column(Holds.CODE, "flock name, house, shed, coop, pen, batch")
    date: Day | None = column(Holds.DATE, "entry date, day, laid on", required=True)
    total_eggs: Count | None = column(
        Holds.COUNT, "eggs, eggs collected, eggs laid, collected, egg count, total"
    )
    cracked: Count | None = column(Holds.COUNT, "cracked eggs, cracks, broken, broken eggs")
    dirty: Count | None = column(Holds.COUNT, "dirty eggs, soiled")
    discarded: Count | None = column(Holds.COUNT, "discarded eggs, discards, rejects, rejected")
    deaths: Count | None = column(Holds.COUNT, "mortality, dead, died, dead birds")
    note: Text | None = column(Holds.TEXT, _NOTE)
    status: EntryStatus | None = column(Holds.TEXT)
    placement_date: Day | None = column(Holds.DATE)
    initial_count: Quantity | None = column(Holds.COUNT, "birds placed")
