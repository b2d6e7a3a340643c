"""The columns of a file of payments."""

from dataclasses import dataclass
from typing import Annotated

from cluckwork.commerce.payments import records
from cluckwork.core.inputs import Day, Name, Text
from cluckwork.transfer.imports.directory import Mention
from cluckwork.transfer.imports.rows import (
    BookRow,
    Number,
    Word,
    YesOrNo,
    meaning,
)
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.words import usual

TOTAL_OF = {
    "payment": "paid",
    "credit_note": "credited",
    "refund": "refunded",
    "write_off": "written_off",
    "opening_credit": "opening_credit",
}

Kind = Annotated[records.Kind, meaning(**{kind: f"is_{kind}" for kind in TOTAL_OF})]
Status = Annotated[str, meaning(recorded="is_received", returned="", void="is_void")]


@dataclass(slots=True)
class PaymentRow(BookRow):
    id: Name | None = column(
        Holds.CODE, "payment id, customer payment id, payment no, payment number, transaction id"
    )
    kind: Kind | None = column(Holds.TEXT, usual("kind"))
    invoice_id: Name | None = column(Holds.CODE, "order id")
    invoice: Name | None = column(Holds.CODE, f"{usual('invoice')}, order, number")
    customer_id: Name | None = column(Holds.CODE, usual("customer_id"))
    customer: Name | None = column(
        Holds.TEXT,
        f"{usual('customer')}, payer, received from, {usual('name')}",
        required=True,
        unless="customer_id invoice invoice_id account_name",
        heading=True,
    )
    # The customer's in some programs, and in others the account that the money went to.
    account_name: Name | None = column(Holds.TEXT)
    date: Day | None = column(
        Holds.DATE, f"{usual('paid_date')}, date received, {usual('date')}", required=True
    )
    applied: Number | None = column(Holds.MONEY, "amount applied to invoice, amount applied")
    amount: Number | None = column(
        Holds.MONEY,
        "amount paid, paid amount, payment amount, amount received, amount, payment, "
        + usual("amount_paid", "amount", "total"),
        required=True,
        unless="applied",
    )
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    method: Word | None = column(Holds.TEXT, usual("method"))
    reference: Text | None = column(Holds.CODE, usual("reference", "receipt"))
    reason: Text | None = column(Holds.TEXT)
    note: Text | None = column(Holds.TEXT, usual("note"))
    status: Status | None = column(Holds.TEXT, f"payment status, {usual('status')}")
    returned_on: Day | None = column(Holds.DATE)
    assumed: YesOrNo | None = column(Holds.TEXT)

    @property
    def payer(self) -> Mention:
        named = self.customer_id or self.invoice or self.invoice_id
        return Mention(self.customer_id, self.customer or (None if named else self.account_name))
