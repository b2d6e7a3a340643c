"""Customers, with any balance that the list shows."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, WrapValidator

from cluckwork.commerce.customers import CustomerFields, Language, Stop, customers
from cluckwork.core.inputs import Day, Name, Text
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount
from cluckwork.core.text import MAX_NAME_LENGTH, MAX_TEXT_LENGTH, name_key
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.transfer import words
from cluckwork.transfer.imports import accounts, erasing, keys, named, reconciling
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.kinds import opening_balances
from cluckwork.transfer.imports.rows import InUse, Number, Terms, Word, YesOrNo
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.words import usual


def _first(values: Any) -> Any:
    return values[0]


def _joined(values: Any) -> str:
    return ", ".join(values)[:MAX_TEXT_LENGTH]


def _if_valid(value: Any, check: Any) -> Any:
    """Other programs have columns of these names that hold something else."""
    try:
        return check(value)
    except ValueError:
        return None


_ADDRESS = usual("address", "address_rest", "city", "postcode", "country")


@dataclass(slots=True)
class CustomerRow(named.NamedRow):
    id: Name | None = column(Holds.CODE, usual("customer_id", "code"))
    name: Name | None = column(
        Holds.TEXT,
        f"name, customer, {usual('customer')}, account name, {usual('name')}",
        required=True,
        unless="first_name last_name",
    )
    first_name: Name | None = column(Holds.TEXT, usual("first_name"))
    last_name: Name | None = column(Holds.TEXT, usual("last_name"))
    phone: Text | None = column(Holds.CODE, usual("phone"), combine=_first)
    email: Text | None = column(Holds.TEXT, usual("email"), combine=_first)
    address: Text | None = column(Holds.CODE, _ADDRESS, combine=_joined)
    note: Text | None = column(Holds.TEXT, usual("note"), combine=_joined)
    payment_terms_days: Terms | None = column(Holds.CODE, usual("terms"))
    credit_limit: Amount | None = column(Holds.MONEY, usual("credit_limit"))
    opening_balance: Number | None = column(Holds.MONEY, usual("amount_due", "customer_balance"))
    balance_date: Day | None = column(Holds.DATE, usual("as_of"))
    route: Name | None = column(Holds.CODE, "delivery route")
    stop: Annotated[Stop | None, WrapValidator(_if_valid)] = column(Holds.CODE)
    language: Annotated[Language | None, WrapValidator(_if_valid)] = column(Holds.TEXT)
    tax_number: Text | None = column(Holds.CODE, "vat number, vat no")
    tax_exempt: Annotated[YesOrNo, AfterValidator(lambda word: word == "yes")] | None = column(
        Holds.TEXT
    )
    contact_type: Word | None = column(Holds.TEXT)
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    status: InUse | None = column(Holds.TEXT, usual("status"))

    def never_happened(self) -> bool:
        return self.contact_type in words.keys("is_supplier")

    def has_money(self) -> bool:
        return bool(self.credit_limit or self.opening_balance) and not self.never_happened()


async def _run(job: Job[CustomerRow]) -> None:
    _interpret(job)
    saving = named.Saving(job, customers, CustomerFields, accounts.Customers(job))
    rows: list[CustomerRow] = await saving.open()
    matches = saving.match([row for row in rows if row.id])
    by_name = defaultdict(list)
    for row in rows:
        if not row.id:
            by_name[name_key(str(row.name))].append(row)
    taken = {record["id"] for record in matches.values()}
    async for batch in job.batches(list(by_name.values()), counted=False):
        for namesakes in batch:
            matches |= await _match_namesakes(saving, namesakes, taken)
    balances = [row for row in rows if row.opening_balance]
    if balances:  # Accounts are locked before their customers are changed, as a sale locks them.
        await accounts.lock(job.tx, (matches[r.line]["id"] for r in balances if r.line in matches))
    await saving.save(rows, matches)
    if "opening_balance" in job.titles:
        reconciling.check_totals(job, "opening_balance")
        stated = [
            opening_balances.Stated(
                line=row.line,
                field="opening_balance",
                customer_id=matches[row.line]["id"],
                amount=row.opening_balance,
                day=row.balance_date,
                is_whole=True,
            )
            for row in balances
            if row.opening_balance and row.line in matches
        ]
        await opening_balances.store(job, stated)


def _interpret(job: Job[CustomerRow]) -> None:
    if "opening_balance" not in job.titles:
        unread = reconciling.may_be_money(job, "hints_at_debt", by_looks=False)
        reconciling.refuse_unread(unread)
    for row in job.rows:
        person = " ".join(filter(None, (row.first_name, row.last_name)))
        row.name = row.name or person[:MAX_NAME_LENGTH] or None
    # Other programs write 0 for no limit. Here it means that nothing may be owed.
    if not any(row.credit_limit or keys.record_id(row.id) for row in job.rows):
        for row in job.rows if not job.is_mapped("credit_limit") else ():
            row.credit_limit = None


async def _match_namesakes(
    saving: named.Saving, rows: list[CustomerRow], taken: set[UUID]
) -> dict[int, Row]:
    """Pair rows of one name with the customers that they equal, then a last row with the last."""
    name = str(rows[0].name)
    free = [record for record in saving.directory.called(name) if record["id"] not in taken]
    said = await saving.said_before(free) if len(free) > 1 else {}
    matches, others = {}, []
    # A row with few cells equals many customers, so it chooses last.
    for row in sorted(rows, key=lambda row: -len(saving.cells(row))):
        as_imported = (record for record in free if said.get(record["id"]) == saving.says(row))
        equal = (record for record in free if not saving.differences(row, record))
        if record := next(as_imported, None) or next(equal, None):
            matches[row.line] = record
            free.remove(record)
        else:
            others.append(row)
    if len(others) == len(free) == 1:
        matches[others[0].line] = free[0]
    elif free:
        for row in others:
            saving.job.problems.refuse(row.line, saving.directory.ambiguous(name), "name")
    return matches


async def _undo(tx: Tx, done: Done) -> None:
    await erasing.undo_sales(tx, done)
    await named.undo(done, customers, CustomerFields)


CUSTOMERS = Importer(
    name="customers", title=msg("Customers"), rank=10, row_type=CustomerRow, run=_run, undo=_undo
)
