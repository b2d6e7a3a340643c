"""A statement becomes lines, and posts nothing."""

from datetime import timedelta
from decimal import Decimal

from pydantic import TypeAdapter

from cluckwork.commerce.cashbook.accounts import BANK, money_accounts
from cluckwork.core.access import COSTS_READ, COSTS_WRITE
from cluckwork.core.inputs import EARLIEST, Ref
from cluckwork.core.messages import msg, plural_msg
from cluckwork.core.transaction import Tx
from cluckwork.costs.bank import storing, text
from cluckwork.costs.bank.overlap import SHEET, Line
from cluckwork.transfer.imports.importer import Importer
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.journal import Done
from cluckwork.transfer.imports.kinds.bank import amounts
from cluckwork.transfer.imports.kinds.bank.columns import BankFile, BankRow, read_file
from cluckwork.transfer.reading.problems import bad_cell, blaming, needed

MAX_LINES = 50_000
DAYS_AHEAD = 7  # A bank dates a weekend's lines on its next working day.

_NOT_BOOKED = {
    "failed",
    "cancelled",
    "canceled",
    "declined",
    "rejected",
    "pending",
    "reverted",
    "expired",
}
_NAME_OR_ID: TypeAdapter[Ref] = TypeAdapter(Ref)
_TEXTS = ("reference", "payer", "description")


async def _run(job: Job[BankRow]) -> None:
    tx, table = job.tx, job.table
    named = _NAME_OR_ID.validate_python(job.options.account or BANK)
    account = await money_accounts.find_active(tx, named)
    rows = [row for row in job.live_rows() if row.outcome not in _NOT_BOOKED]
    if len(rows) > MAX_LINES:
        too_many = msg("A statement may have {most} lines. Split it.", most=MAX_LINES)
        job.problems.add(rows[MAX_LINES].line, None, too_many)
    if isinstance(table, BankFile):
        source, closing = table.format, table.closing
    else:
        amounts.sign(job, rows)
        job.problems.refuse_if_any(job.summary.unused_columns)  # A bad row breaks every balance.
        rows = amounts.oldest_first(job, rows)
        amounts.check_heading(job, sum((row.amount for row in rows if row.amount), Decimal()))
        # Two layouts of one statement spell a line differently.
        source = " ".join([SHEET, *(name for name in ("id", *_TEXTS) if name in job.titles)])
        closing = amounts.closing_balance(rows)
    lines = {}
    for row in rows:
        with job.problems.caught(row.line):
            if row.amount:
                lines[row.line] = _line(tx, row, row.amount, source)
    job.problems.refuse_if_any(job.summary.unused_columns)
    job.summary.left_out = len(job.rows) - len(lines)
    job.lead_with(
        paid_in=sum(max(line.amount_minor, 0) for line in lines.values()),
        paid_out=sum(max(-line.amount_minor, 0) for line in lines.values()),
    )
    if closing is not None:
        job.lead_with(closing_balance=_minor(tx, closing))
    if lines:
        stored = await storing.add(tx, account["id"], list(lines.values()))
        _tell(job, lines, stored, account["name"])


def _minor(tx: Tx, amount: Decimal) -> int:
    return tx.farm.currency.minor_units(abs(amount)) * (-1 if amount < 0 else 1)


def _line(tx: Tx, row: BankRow, amount: Decimal, source: str) -> Line:
    if row.date is None:
        raise needed("date")
    if not EARLIEST <= row.date <= tx.today + timedelta(DAYS_AHEAD):
        raise bad_cell("date", msg("{day} is not a day that has passed.", day=row.date))
    with blaming("amount"):
        return Line(
            line_date=row.date,
            amount_minor=_minor(tx, amount),
            balance_minor=None if row.balance is None else _minor(tx, row.balance),
            reference=row.reference or None,
            payer=row.payer or None,
            description=row.description or None,
            text_key=" ".join(map(text.key, (row.reference, row.payer, row.description, row.id))),
            source=source,
        )


def _tell(job: Job[BankRow], lines: dict[int, Line], stored: storing.Stored, account: str) -> None:
    summary = job.summary
    for number, line in lines.items():
        if earlier := stored.repeated.get(line.id):
            summary.unchanged += 1
            if earlier.text_key != line.text_key:
                job.matched(number, msg("An earlier statement has this line, in other words."))
            continue
        summary.created += 1
        job.journal.add("bank_line", line.id)
        job.add_to_total("paid_in" if line.amount_minor > 0 else "paid_out", abs(line.amount_minor))
        job.show(
            number,
            date=line.line_date,
            amount=job.tx.money(line.amount_minor),
            reference=line.reference,
            description=line.description or line.payer,
        )
    if summary.created:
        job.note(
            plural_msg(
                '{count} line was added to "{account}". Matched: {matched}. Left open: {open}.',
                '{count} lines were added to "{account}". Matched: {matched}. Left open: {open}.',
                summary.created,
                account=account,
                matched=stored.matched,
                open=summary.created - stored.matched,
            )
        )


async def _undo(tx: Tx, done: Done) -> None:
    await storing.erase(tx, await done.ids("bank_line"))


BANK_STATEMENT = Importer(
    name="bank",
    title=msg("Bank statement"),
    rank=95,
    row_type=BankRow,
    run=_run,
    undo=_undo,
    scope=COSTS_WRITE,
    read_scope=COSTS_READ,
    read=read_file,
)
