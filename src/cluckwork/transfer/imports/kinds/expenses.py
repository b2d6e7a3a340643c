"""Expenses: paid at once, paid later, or still a bill."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any
from uuid import UUID

from cluckwork.commerce import amounts
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core import clock
from cluckwork.core.access import COSTS_READ, COSTS_WRITE
from cluckwork.core.inputs import Day, Name, Quantity, Text
from cluckwork.core.messages import msg
from cluckwork.core.named import NamedRecords
from cluckwork.core.transaction import Tx
from cluckwork.costs.categories import categories
from cluckwork.costs.expenses import moves, posting
from cluckwork.costs.supplier_payments import posting as payments
from cluckwork.costs.suppliers import suppliers
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks
from cluckwork.transfer.imports import keys, named, reconciling, twins
from cluckwork.transfer.imports.directory import Directory, Mention
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.kinds.payments.posting import method_of
from cluckwork.transfer.imports.rows import (
    BookRow,
    Number,
    Percentage,
    Word,
    meaning,
)
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.problems import Unique, bad_cell, blaming, needed
from cluckwork.transfer.words import usual

NO_CATEGORY = "Other"
_STORED = (
    "SELECT id, expense_date, amount_minor FROM expenses WHERE farm_id = :farm AND id = ANY(:ids)"
)
_BOOKS = twins.Books(
    kind="expense",
    sql=f"""
        SELECT e.id, e.status, e.category_id AS party, 'expense' AS kind, e.expense_date AS day,
               e.amount_minor, e.reference, e.supplier_id, e.flock_id,
               (SELECT name FROM {categories.table.name}
                WHERE farm_id = :farm AND id = e.category_id) AS name
        FROM {twins.WANTED} JOIN expenses e
          ON e.farm_id = :farm AND e.category_id = wanted.party AND e.expense_date = wanted.day
         AND e.amount_minor = wanted.amount_minor
    """,
)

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


async def _run(job: Job[ExpenseRow]) -> None:
    tx = job.tx
    hints = ["hints_at_payment"] * ("amount_due" not in job.titles)
    hints += ["hints_at_charge"] * job.titles.keys().isdisjoint(["total", "amount"])
    reconciling.refuse_unread(
        reconciling.may_be_money(job, *hints, by_looks=False) if hints else []
    )
    for field in ("subtotal", "total", "amount", "tax"):
        reconciling.check_totals(job, field)
    rows = job.live_rows()
    for row in rows:
        row.category, row.flock = row.category or NO_CATEGORY, row.flock or job.options.flock
        row.account = (row.account if keys.record_id(row.id) else None) or job.options.account
    found = {
        "category": await _named(job, rows, "category", categories, adding=True),
        "supplier": await _named(job, rows, "supplier", suppliers, adding=True),
        "flock": await _named(job, rows, "flock", flocks),
        "account": await _named(job, rows, "account", money_accounts),
    }
    coded = {row.line: keys.key_of("expense", row.id.lstrip("0")) for row in rows if row.id}
    known, ids = await keys.recall(tx, coded.values()), Unique("id", msg("id"))
    figures, planned = Counter[str](), []
    for row in filter(job.is_sound, rows):
        with job.problems.caught(row.line, "amount"):
            ids.check(row.line, row.id or row.line)
            id = known.get(coded.get(row.line)) or keys.record_id(row.id) or clock.new_id()
            expense, later = _expense(
                job, row, id, {f: found[f].get(getattr(row, f)) for f in found}
            )
            planned.append((row, expense, later))
            figures["spent"] += expense.amount_minor
            figures["paid"] += (
                expense.amount_minor if expense.paid_by else sum(p.amount_minor for p in later)
            )
    job.lead_with(
        spent=figures["spent"], paid=figures["paid"], owed=figures["spent"] - figures["paid"]
    )
    new = await _new(job, planned)
    await keys.remember(job, {coded[row.line]: e.id for row, e, _ in new if row.line in coded})
    for row, expense, _ in new:
        with job.problems.caught(row.line):
            posting.check(tx, expense)
    async for batch in job.batches([] if job.problems.lines else new):
        await posting.post(tx, [expense for _, expense, _ in batch])
        await payments.post(tx, [payment for _, _, later in batch for payment in later])
        for row, expense, later in batch:
            job.journal.add("expense", expense.id, detail={"code": row.id} if row.id else None)
            for payment in later:
                job.journal.add("supplier_payment", payment.id)
            job.add_to_total("spent", expense.amount_minor)
            job.show(
                row.line,
                date=expense.expense_date,
                category=expense.category["name"],
                supplier=expense.supplier["name"] if expense.supplier else None,
                tax=tx.money(expense.tax_minor) if expense.tax_minor else None,
                amount=tx.money(expense.amount_minor),
                method=expense.paid_by,
            )
    job.summary.created, job.summary.unchanged = len(new), len(planned) - len(new)


Planned = tuple[ExpenseRow, posting.Unsaved, list[payments.Unsaved]]


async def _new(job: Job[ExpenseRow], planned: Sequence[Planned]) -> list[Planned]:
    ids = [expense.id for row, expense, _ in planned if row.id]
    stored = {row["id"]: row for row in await job.tx.all(_STORED, ids=ids)}
    unknown = []
    for each in planned:
        row, expense, _ = each
        if (was := stored.get(expense.id)) is None:
            unknown.append(each)
        elif tuple(was)[1:] != (expense.expense_date, expense.amount_minor) and not job.seen_before:
            cause = msg(
                "The books have this id with other details: {day}, {amount}. Take the row out, or "
                "give it another id.",
                day=was["expense_date"],
                amount=job.tx.money(was["amount_minor"]),
            )
            job.problems.add(row.line, "id", cause)
    claims = [
        twins.Claim(
            key=row.line,
            line=row.line,
            content=twins.Content(e.category["id"], "expense", e.expense_date, e.amount_minor),
            marks={"reference": e.reference},
            identities={"supplier_id": e.supplier_id, "flock_id": e.flock_id, "code": row.id},
        )
        for row, e, _ in unknown
    ]
    found = await twins.match(job, _BOOKS, claims, stored)
    return [each for each in unknown if each[0].line not in found]


async def _named(
    job: Job[Any],
    rows: Sequence[ExpenseRow],
    field: str,
    kind: NamedRecords[Any],
    adding: bool = False,
) -> dict[str | None, Row]:
    directory, found = Directory(job, kind), dict[str | None, Row]()
    mentions = [(Mention(None, name), row.line) for row in rows if (name := getattr(row, field))]
    await directory.load(mention for mention, _ in mentions)
    if adding:
        await directory.add_missing(mentions)
    for mention, line in mentions:
        with job.problems.caught(line, field):
            found[mention.name] = await directory.require(mention)
    return found


def _expense(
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


async def _undo(tx: Tx, done: Done) -> None:
    await payments.erase(tx, await done.ids("supplier_payment"))
    await moves.erase(tx, await done.ids("expense"))
    await named.remove_unused(done, suppliers, categories)


EXPENSES = Importer(
    name="expenses",
    title=msg("Expenses"),
    rank=80,
    row_type=ExpenseRow,
    run=_run,
    undo=_undo,
    scope=COSTS_WRITE,
    read_scope=COSTS_READ,
)
