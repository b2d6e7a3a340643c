"""The journal, and the pack that goes to an accountant."""

from collections.abc import AsyncIterator, Iterable, Sequence
from decimal import Decimal

from cluckwork.commerce.cashbook import balances
from cluckwork.core.access import COSTS_READ
from cluckwork.core.inputs import EARLIEST, Dates
from cluckwork.core.messages import msg
from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx
from cluckwork.costs import tax_summary
from cluckwork.costs.journal import beancount, entries, pack
from cluckwork.costs.profit import sums
from cluckwork.transfer.exports.data_sets import amount_of
from cluckwork.transfer.exports.definition import (
    ONE_TABLE,
    SEVERAL_TABLES,
    Export,
    ExportOptions,
    Output,
)
from cluckwork.transfer.writers import Value

Rows = AsyncIterator[Sequence[Value]]
_JOURNAL_COLUMNS = "entry date kind party reference account debit credit currency record_id"


def _period(tx: Tx, options: ExportOptions) -> Period:
    """From the first record and until today, unless told."""
    dates = Dates(date_from=options.date_from or EARLIEST, date_to=options.date_to)
    return Period.asked(dates, tx.today)


async def _each(rows: Iterable[Sequence[Value]]) -> Rows:
    for row in rows:
        yield row


async def _journal_rows(tx: Tx, period: Period) -> Rows:
    number, currency = 0, tx.farm.currency.code
    async for entry in entries.of_period(tx, period):
        number += 1
        about = (number, entry.day, entry.kind, entry.party, entry.reference)
        for account, minor in entry.postings.items():
            amount = amount_of(tx, abs(minor))
            if minor:
                sides = (amount, None) if minor > 0 else (None, amount)
                yield (*about, account, *sides, currency, entry.record_id)


async def _write_journal(tx: Tx, options: ExportOptions, out: Output) -> None:
    period = _period(tx, options)
    if options.format == "beancount":
        title = f"{tx.farm.name}, {options.date_from or 'from the start'} to {period.date_to}"
        await out.text("journal", beancount.records(tx, period, title))
    else:
        await out.table("journal", _JOURNAL_COLUMNS.split(), _journal_rows(tx, period))


async def _read(tx: Tx, period: Period, query: str) -> Rows:
    async for row in tx.stream(query, date_from=period.date_from, date_to=period.date_to):
        yield [amount_of(tx, v) if name.endswith("_minor") else v for name, v in row.items()]


async def _summary(tx: Tx, options: ExportOptions, tax: tax_summary.TaxSummary) -> Rows:
    period = _period(tx, options)
    found = [each for each in await sums.read(tx, period, "month") if each.month]
    sales, costs = sum(each.sales for each in found), sum(each.costs for each in found)
    held = await balances.at_end_of(tx, period.date_to)
    owed_in, owed_out = [
        await tx.value(f"SELECT coalesce(sum(owed_minor), 0) FROM ({q}) q", date_to=period.date_to)
        for q in (pack.RECEIVABLES, pack.PAYABLES)
    ]
    assert tax.tax_due
    facts: dict[str, Value] = {
        "farm": tx.farm.name,
        "date_from": options.date_from or "the first record",
        "date_to": period.date_to,
        "prepared_on": tx.today,
        "books_closed_through": tx.farm.closed_through,
        "currency": tx.farm.currency.code,
        "sales": amount_of(tx, sales),
        "costs": amount_of(tx, costs),
        "profit": amount_of(tx, sales - costs),
        "tax_due": Decimal(tax.tax_due.amount),
        "receivables": amount_of(tx, owed_in),
        "payables": amount_of(tx, owed_out),
        "money_accounts": amount_of(tx, sum(each["balance_minor"] for each in held)),
    }
    for fact in facts.items():
        yield fact


def _tax_rows(tax: tax_summary.TaxSummary) -> Rows:
    return _each(
        (
            name,
            each.tax_rate,
            None if each.percent is None else Decimal(str(each.percent)),
            Decimal(each.net.amount),
            Decimal(each.tax.amount),
        )
        for name, side in (("sales", tax.sales), ("purchases", tax.purchases))
        for each in (side.items if side else ())
    )


async def _write_pack(tx: Tx, options: ExportOptions, out: Output) -> None:
    period = _period(tx, options)

    async def table(name: str, query: str) -> None:
        await out.table(name, pack.COLUMNS[query].split(), _read(tx, period, query))

    tax = await tax_summary.summarise(tx, Dates(date_from=period.date_from, date_to=period.date_to))
    await out.table("summary", ["item", "value"], _summary(tx, options, tax))
    await table("sales", pack.SALES)
    await table("purchases", pack.PURCHASES)
    await out.table("tax", ["side", "rate", "percent", "net", "tax"], _tax_rows(tax))
    await table("receivables", pack.RECEIVABLES)
    await table("payables", pack.PAYABLES)
    held = (
        (each["name"], each["kind"], amount_of(tx, each["balance_minor"]), each["counted_on"])
        for each in await balances.at_end_of(tx, period.date_to)
    )
    await out.table("accounts", ["account", "kind", "balance", "counted_on"], _each(held))
    await _write_journal(tx, options, out)


JOURNAL = Export(
    name="journal",
    about=msg("The books as balanced double entries. It also comes in the format beancount."),
    write=_write_journal,
    scope=COSTS_READ,
    extensions=ONE_TABLE | {"beancount": "beancount"},
)
PACK = Export(
    name="accountant",
    about=msg(
        "A period's pack for an accountant: sales, purchases, tax, what was owed and held at its "
        "end, and the journal."
    ),
    write=_write_pack,
    scope=COSTS_READ,
    extensions=SEVERAL_TABLES,
)
