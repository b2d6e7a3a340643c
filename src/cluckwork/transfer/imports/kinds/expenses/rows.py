"""The columns of a file of expenses, and the expense that a row stands for."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

from cluckwork.commerce import amounts
from cluckwork.core.inputs import Day, Name, Quantity, Text
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.costs.expenses import posting
from cluckwork.costs.supplier_payments import posting as payments
from cluckwork.transfer.imports import keys
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.payments.posting import method_of
from cluckwork.transfer.imports.rows import (
    BookRow,
    Number,
    Percentage,
    Word,
    meaning,
)
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.problems import bad_cell, blaming, needed
from cluckwork.transfer.words import usual

Status = Annotated[
    str,
    meaning(
        recorded="is_issued",
        paid="is_paid",
        unpaid="is_owed",
        partial="is_part_paid",
        void="is_void",
    ),
]


@dataclass(slots=True)
class ExpenseRow(BookRow):
    id: Name | None = column(Holds.CODE, "expense id, transaction id")
    date: Day | None = column(
        Holds.DATE, f"expense date, bill date, {usual('invoice_date', 'date')}", required=True
    )
    category: Name | None = column(Holds.TEXT, usual("category"), heading=True)
    supplier: Name | None = column(Holds.TEXT, usual("supplier"))
    subtotal: Number | None = column(Holds.MONEY, usual("subtotal"))
    total: Number | None = column(Holds.MONEY, usual("total"))
    amount: Number | None = column(
        Holds.MONEY,
        f"expense amount, cost, {usual('amount')}",
        required=True,
        unless="subtotal total",
    )
    tax: Number | None = column(
        Holds.MONEY, usual("tax", "taxes"), combine=sum, diverts=("tax_percent", "%")
    )
    tax_percent: Percentage | None = column(Holds.PERCENT, usual("tax_percent"))
    amount_paid: Number | None = column(
        Holds.MONEY, usual("amount_paid"), diverts=("is_paid", r"^[^\W\d]+$")
    )
    is_paid: Annotated[str, meaning(paid="yes", unpaid="no")] | None = column(Holds.TEXT)
    amount_due: Number | None = column(Holds.MONEY, usual("amount_due"))
    due_date: Day | None = column(Holds.DATE, usual("due_date"))
    paid_date: Day | None = column(Holds.DATE, usual("paid_date"))
    paid_by: Word | None = column(Holds.TEXT, f"method, {usual('method')}")
    account: Name | None = column(Holds.TEXT)  # Read only from our own export.
    flock: Name | None = column(Holds.CODE, "flock name")
    spread_months: Quantity | None = column(Holds.COUNT)
    reference: Text | None = column(
        Holds.CODE, f"bill number, {usual('reference', 'receipt', 'invoice')}"
    )
    note: Text | None = column(Holds.TEXT, usual("note", "description"))
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    status: Status | None = column(Holds.TEXT, usual("status"))


def expense_of(
    job: Job[ExpenseRow], row: ExpenseRow, id: UUID, found: dict[str, Any]
) -> tuple[posting.Unsaved, list[payments.Unsaved]]:
    """An expense, and the payment of it if that was on another day or only of a part."""
    tx = job.tx
    if row.date is None:
        raise needed("date")
    amount, tax = _amounts(tx, row)
    status, account = row.is_paid or row.status, found["account"]
    if row.amount_due is not None or row.amount_paid is not None:
        paid = (
            tx.minor_units(row.amount_paid or Decimal(0))
            if row.amount_due is None
            else amount - tx.minor_units(row.amount_due)
        )
    elif status == "partial":
        raise bad_cell("status", msg("It does not say how much was paid. Add a column for that."))
    else:  # A list of expenses is of money spent, unless it speaks of bills.
        is_bill = status == "unpaid" or row.due_date or (status is None and "paid_by" in job.titles)
        paid = amount if status == "paid" or row.paid_date or row.paid_by or not is_bill else 0
    if abs(paid) > abs(amount) or row.amount_paid not in (None, Decimal(tx.money(paid).amount)):
        cause = msg(
            "The expense is {amount}, which does not fit what is paid and owed.",
            amount=tx.money(amount),
        )
        raise bad_cell("amount_due" if row.amount_due is not None else "amount_paid", cause)
    day = row.paid_date or row.date
    at_once = paid == amount and day == row.date and not (row.due_date and keys.record_id(row.id))
    with blaming("paid_date"):
        tx.not_in_future(row.paid_date, "paid_date")
    expense = posting.Unsaved(
        id=id,
        expense_date=row.date,
        category=found["category"],
        amount_minor=amount,
        tax_minor=tax,
        rate=amounts.Rate(None, row.tax_percent) if row.tax_percent else None,
        supplier=found["supplier"],
        flock=found["flock"],
        due_date=None if at_once else row.due_date,
        paid_by=method_of(job, row.paid_by) if at_once else None,
        account_id=account["id"] if account and at_once else None,
        spread_months=row.spread_months or 1,
        reference=row.reference,
        note=row.note,
    )
    if at_once or paid <= 0:
        return expense, []
    payment = payments.Unsaved(
        payment_date=day,
        amount_minor=paid,
        method=method_of(job, row.paid_by),
        supplier_id=expense.supplier_id,
        expense_id=id,
        account_id=account and account["id"],
    )
    return expense, [payment]


def _amounts(tx: Tx, row: ExpenseRow) -> tuple[int, int]:
    """The amount with its tax, and the tax. An amount on its own includes it."""
    gross = tx.minor_units_or_none(row.amount if row.total is None else row.total)
    net, tax = tx.minor_units_or_none(row.subtotal), tx.minor_units_or_none(row.tax, "tax")
    if row.total is not None and row.amount not in (None, row.total) and net is None:
        net = tx.minor_units_or_none(row.amount)
    if gross is None and net is None:
        raise needed("amount")
    if tax is None and row.tax_percent and None in (gross, net):
        tax = amounts.tax_on(gross or net or 0, row.tax_percent, included=gross is not None)
    if gross is not None and net is not None:
        if tax not in (None, gross - net):
            cause = msg(
                "The file says {stated}, but the net amount and the tax come to {found}.",
                stated=tx.money(gross),
                found=tx.money(net + (tax or 0)),
            )
            raise bad_cell("amount" if row.total is None else "total", cause)
        return gross, gross - net
    return (net or 0) + (tax or 0) if gross is None else gross, tax or 0
