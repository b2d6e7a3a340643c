"""A file of expenses, from its rows to the books."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.core import clock
from cluckwork.core.access import COSTS_READ, COSTS_WRITE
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
from cluckwork.transfer.imports.kinds.expenses.rows import ExpenseRow, expense_of
from cluckwork.transfer.reading.problems import Unique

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


async def _run(job: Job[ExpenseRow]) -> None:
    tx = job.tx
    hints = ["hints_at_payment"] * ("amount_due" not in job.titles)
    hints += ["hints_at_charge"] * job.titles.keys().isdisjoint(["total", "amount"])
    reconciling.refuse_unread(
        reconciling.may_be_money(job, *hints, by_looks=False) if hints else []
    )
    for field in ("subtotal", "total", "amount", "tax"):
        reconciling.check_totals(job, field)
    rows, account = job.live_rows(), job.options.account
    account_name = (await money_accounts.find_active(tx, account))["name"] if account else None
    for row in rows:
        row.category, row.flock = row.category or NO_CATEGORY, row.flock or job.options.flock
        row.account = (row.account if keys.record_id(row.id) else None) or account_name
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
            expense, later = expense_of(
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
            distinguishing={"reference": e.reference},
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
