"""What customers owed before these books began: a plain list, or an aging summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from cluckwork.commerce import ledger
from cluckwork.commerce.payments import opening
from cluckwork.core.inputs import Day, Name
from cluckwork.core.messages import msg
from cluckwork.core.transaction import Tx
from cluckwork.transfer.imports import accounts, erasing, keys, reconciling
from cluckwork.transfer.imports.directory import Mention
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.options import new_records, same_records
from cluckwork.transfer.imports.rows import BookRow, Number, YesOrNo
from cluckwork.transfer.reading.cells import UnclearColumn
from cluckwork.transfer.reading.columns import Column, Holds, column
from cluckwork.transfer.reading.dates import read_dates
from cluckwork.transfer.reading.problems import bad_cell, blaming, needed
from cluckwork.transfer.words import usual

_OVERDUE = {f"overdue_{days}": days for days in (0, 1, 16, 31, 46, 61, 91, 121)}
_AS_OF = re.compile(r"\bas (?:of|at|on):? (.+)", re.IGNORECASE)
_WITH_HISTORY = """
    SELECT id FROM unnest(CAST(:ids AS uuid[])) AS c(id)
    WHERE EXISTS (SELECT FROM orders
                  WHERE farm_id = :farm AND customer_id = c.id AND status = 'confirmed')
       OR EXISTS (SELECT FROM payments
                  WHERE farm_id = :farm AND customer_id = c.id AND status <> 'voided')
"""


@dataclass(slots=True)
class BalanceRow(BookRow):
    customer_id: Name | None = column(Holds.CODE, usual("customer_id"))
    # QuickBooks leaves the header above its customers empty.
    customer: Name | None = column(
        Holds.TEXT,
        f"{usual('customer', 'name')}, column 1",
        required=True,
        unless="customer_id",
        heading=True,
    )
    amount: Number | None = column(
        Holds.MONEY,
        f"{usual('amount_due', 'customer_balance', 'total')}, amount, {usual('amount')}",
        required=True,
        unless=" ".join(_OVERDUE),
    )
    credit: YesOrNo | None = column(Holds.TEXT, "is credit", diverts=("credit_amount", r"\d"))
    credit_amount: Number | None = column(Holds.MONEY)
    date: Day | None = column(Holds.DATE, usual("as_of", "invoice_date", "date"))
    due_date: Day | None = column(Holds.DATE, usual("due_date"))
    currency: Name | None = column(Holds.TEXT, usual("currency"))


@dataclass(slots=True, kw_only=True)
class Stated:
    line: int
    field: str
    customer_id: UUID
    amount: Decimal  # A credit is negative.
    day: date | None
    due_date: date | None = None
    is_whole: bool  # With the customer's others in this file, it is all that they owe.


async def _aging_columns(_: Tx) -> list[Column]:
    return [
        Column(field=name, holds=Holds.MONEY, headers=tuple(usual(name).split(", ")), rule=Number)
        for name in _OVERDUE
    ]


async def _run(job: Job[BalanceRow]) -> None:
    if "amount" not in job.titles:
        reconciling.refuse_unread(reconciling.numeric(job))
    reconciling.refuse_unread(reconciling.may_be_money(job, "hints_at_debt", by_looks=False))
    reconciling.check_totals(job, "amount")
    rows, buyers, stated = job.live_rows(), accounts.Customers(job), []
    await buyers.load(Mention(row.customer_id, row.customer) for row in rows)
    await buyers.add_missing((Mention(row.customer_id, row.customer), row.line) for row in rows)
    for row in rows:
        with job.problems.caught(row.line, "customer"):
            if not (row.customer or row.customer_id):
                raise needed("customer")
            customer_id = (await buyers.require(Mention(row.customer_id, row.customer)))["id"]
            stated += (parts := _parts(job, row, customer_id))
            job.summary.left_out += not parts
    added = await store(job, stated)
    job.summary.unchanged = len(stated) - added


def _parts(job: Job[BalanceRow], row: BalanceRow, customer_id: UUID) -> list[Stated]:
    """Each column of an aging summary is a balance that is as overdue as its column says."""
    whole = (row.amount or 0) * (-1 if row.credit == "yes" else 1) - (row.credit_amount or 0)
    aged: dict[int | None, Decimal] = {_OVERDUE[f]: n for f, n in (row.extra or {}).items() if n}
    if aged and row.amount is not None and sum(aged.values()) != whole:
        cause = msg(
            "The row's total is {stated}, but its columns by age come to {found}.",
            stated=whole,
            found=sum(aged.values()),
        )
        raise bad_cell("amount", cause)
    parts = []
    for days, amount in (aged or {None: Decimal(whole)}).items():
        day, due_date = row.date, row.due_date
        if days is not None and not due_date:
            day = due_date = (row.date or as_of(job)) - timedelta(days)
        parts += [
            Stated(
                line=row.line,
                field="amount",
                customer_id=customer_id,
                amount=amount,
                day=day,
                due_date=due_date,
                is_whole=bool(aged) or not row.date,
            )
        ] * bool(amount)
    return parts


def as_of(job: Job[Any]) -> date:
    """The day of balances that have none of their own."""
    texts = [found[1] for line in job.table.preamble if (found := _AS_OF.search(line))]
    with suppress(UnclearColumn):
        zone, order = ZoneInfo(job.tx.farm.timezone), job.options.date_order
        for day in read_dates(texts, order=order, zone=zone).values():
            if isinstance(day, date):
                return job.options.as_of or day
    return job.options.as_of or job.tx.today


async def store(job: Job[Any], stated: Sequence[Stated]) -> int:
    """Post those that the books do not have in some form already, and say how many."""
    tx, default_day = job.tx, as_of(job)
    by_customer: dict[UUID, list[Stated]] = defaultdict(list)
    for each in stated:
        with job.problems.caught(each.line, each.field):
            tx.minor_units(each.amount)
            by_customer[each.customer_id].append(each)
    locked = await accounts.lock(tx, by_customer)
    busy = {row[0] for row in await tx.all(_WITH_HISTORY, ids=list(locked))}
    existing: dict[UUID, Counter[int]] = defaultdict(Counter)
    for row in await opening.existing(tx, locked):
        existing[row["customer_id"]][row["amount_minor"] * (-1 if row["credit"] else 1)] += 1
    occurrences, new = keys.Occurrences(), {}
    keyed = {
        id(e): occurrences.key_of("opening", e.customer_id, e.amount, None if e.is_whole else e.day)
        for e in stated
    }
    known = await keys.recall(tx, keyed.values())
    for customer_id, theirs in by_customer.items():
        account, whole_minor = locked[customer_id], sum(tx.minor_units(e.amount) for e in theirs)
        if any(each.is_whole for each in theirs) and whole_minor == account.outstanding_minor != 0:
            continue
        others = existing[customer_id] - Counter(tx.minor_units(each.amount) for each in theirs)
        for each in theirs:
            amount_minor = tx.minor_units(each.amount)
            existing[customer_id][amount_minor] -= 1
            if keyed[id(each)] in known or existing[customer_id][amount_minor] >= 0:
                continue
            doubtful = customer_id in busy if each.is_whole else bool(others)
            if doubtful and job.options.repeats is None:
                _ask(job, each, account, whole_minor)
            elif not doubtful or job.options.repeats == "new":
                with job.problems.caught(each.line):
                    new[keyed[id(each)]] = each, _balance(job, each, account, default_day)
    job.lead_with(owed=sum(tx.minor_units(e.amount) for s in by_customer.values() for e in s))
    async for batch in job.batches([] if job.problems.lines else list(new.items())):
        await opening.post(tx, [balance for _, (_, balance) in batch])
        await keys.remember(job, {key: balance.id for key, (_, balance) in batch})
        for _, (each, balance) in batch:
            kind = "payment" if balance.credit else "sales_order"
            job.journal.add(
                kind,
                balance.id,
                detail={"whole_balance_on": max(balance.day, default_day)}
                if each.is_whole
                else None,
            )
            job.add_to_total(
                "opening_credit" if balance.credit else "opening_balance", balance.amount_minor
            )
            amount = tx.money(tx.minor_units(each.amount))
            if job.summary.kind == OPENING_BALANCES.name:
                job.summary.created += 1
                job.show(
                    each.line,
                    customer=balance.account.name,
                    date=balance.day,
                    due_date=balance.due_date,
                    amount=amount,
                )
            else:
                job.changed(each.line, balance.account.name, "opening_balance", None, amount)
    return len(new)


def _balance(
    job: Job[Any], each: Stated, account: ledger.Account, default_day: date
) -> opening.Unsaved:
    # One that has only a due date began no later than that.
    day = each.day or min(default_day, each.due_date or default_day)
    with blaming("date" if each.day else each.field):
        job.tx.post_on(job.tx.not_in_future(day, "date"))
    if each.due_date and each.due_date < day:
        raise bad_cell("due_date", msg("It is before the balance's own date, {day}.", day=day))
    return opening.Unsaved(
        account=account,
        amount_minor=job.tx.minor_units(abs(each.amount)),
        day=day,
        due_date=each.due_date if each.amount > 0 else None,
        credit=each.amount < 0,
    )


def _ask(job: Job[Any], each: Stated, account: ledger.Account, whole_minor: int) -> None:
    cause = msg(
        "The file says that {name} owes {stated}, and the books, which already have records for "
        "them, say {owed}.",
        name=account.name,
        stated=job.tx.money(whole_minor),
        owed=job.tx.money(account.outstanding_minor),
    )
    job.problems.add(
        each.line,
        each.field,
        cause,
        same_records(msg("To leave such customers' balances as they are")),
        new_records(msg("To add the file's balances to them")),
    )


OPENING_BALANCES = Importer(
    name="opening-balances",
    title=msg("Opening balances"),
    rank=40,
    row_type=BalanceRow,
    run=_run,
    undo=erasing.undo_sales,
    farm_columns=_aging_columns,
)
