"""A statement's row, from a spreadsheet or from one of the banks' own formats."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Day, Name, Text
from cluckwork.core.messages import msg
from cluckwork.core.text import MAX_TEXT_LENGTH, clean_text
from cluckwork.transfer.imports.rows import BookRow, Number, Word
from cluckwork.transfer.reading.columns import Holds, column
from cluckwork.transfer.reading.statements import read_statements
from cluckwork.transfer.reading.statements.statement import Statement, joined
from cluckwork.transfer.reading.table import Table
from cluckwork.transfer.reading.values import Conventions
from cluckwork.transfer.words import usual


def _both(texts: Any) -> str | None:
    return _tidy(joined(*texts))


def _tidy(text: str | None) -> str | None:
    return clean_text(text or "")[:MAX_TEXT_LENGTH] or None


@dataclass(slots=True)
class BankRow(BookRow):
    id: Text | None = column(Holds.CODE, "fitid, unique id")
    date: Day | None = column(
        Holds.DATE,
        "booking date, posting date, post date, posted date, date posted, completion time, "
        "completed date, date, transaction date, txn date, tran date, trans date, date time, "
        f"buchungstag, {usual('date')}, value date",
        required=True,
    )
    amount: Number | None = column(
        Holds.MONEY,
        "transaction amount, value, importe, monto, montant, betrag, valor",
        required=True,
        unless="paid_in paid_out",
    )
    paid_in: Number | None = column(
        Holds.MONEY,
        "money in, credit, credits, credit amount, deposit, deposits, deposit amount, deposit amt, "
        "amount in, in, cr, received, abono, abonos, haber, ingreso, credito, haben",
    )
    paid_out: Number | None = column(
        Holds.MONEY,
        "withdrawn, money out, debit, debits, debit amount, withdrawal, withdrawals, "
        "withdrawal amount, withdrawal amt, amount out, out, dr, spent, cargo, cargos, debe, "
        "retiro, debito, soll",
    )
    direction: Word | None = column(
        Holds.TEXT, "dr cr, cr dr, debit credit, credit debit, d c, in out, type, transaction type"
    )
    balance: Number | None = column(
        Holds.MONEY,
        "running balance, running bal, closing balance, account balance, ledger balance, "
        "book balance, balance after, saldo, solde",
    )
    reference: Text | None = column(
        Holds.CODE,
        "receipt no, receipt, receipt number, reference, ref, ref no, reference no, "
        "reference number, transaction reference, transaction id, transaction code, cheque no, "
        "cheque number, check number, check no, chq ref no, referencia, referenz",
    )
    payer: Text | None = column(
        Holds.TEXT,
        "payee, name, counterparty, counter party, counterparty name, other party info, "
        "beneficiary, payer name, beneficiario",
    )
    description: Text | None = column(
        Holds.TEXT,
        "details, transaction details, transaction description, narrative, narration, "
        "particulars, memo, remarks, concepto, descripcion, libelle, verwendungszweck",
        combine=_both,
    )
    currency: Name | None = column(Holds.TEXT, usual("currency"))
    outcome: Word | None = column(Holds.TEXT, "transaction status, status, state")


@dataclass(kw_only=True)
class BankFile(Table[BankRow]):
    """A file in a bank's own format, whose balances have been checked."""

    format: str
    closing: Decimal | None


def read_file(data: bytes, given: Conventions) -> BankFile | None:
    if not (found := read_statements(data)):
        return None
    format, statements = found
    if len({each.account for each in statements if each.entries}) > 1:
        text = msg("The file holds several accounts. Download a statement of each on its own.")
        raise Invalid("several_accounts", text)
    if not statements:
        raise Invalid("empty_file", msg("The file holds no statement of a bank account."))
    for each in statements:
        _check(each, given)
    rows = [
        BankRow(
            line,
            id=_tidy(entry.bank_id),
            date=entry.day,
            amount=entry.amount,
            reference=_tidy(entry.reference),
            payer=_tidy(entry.payer),
            description=_tidy(entry.description),
        )
        for line, entry in enumerate((e for each in statements for e in each.entries), 1)
    ]
    return BankFile(rows=rows, format=format, closing=statements[-1].closing)


def other_currency(theirs: str, ours: str) -> Invalid:
    text = msg(
        "The statement is in {theirs}, and the farm's books are in {ours}. Nothing was imported.",
        theirs=theirs[:10],
        ours=ours,
    )
    return Invalid("other_currency", text)


def not_adding_up(opening: Decimal, moved: Decimal, closing: Decimal) -> Invalid:
    text = msg(
        "The lines do not add up. From an opening balance of {opening} they come to {reached}, and "
        "the closing balance is {closing}. Download the whole statement again.",
        opening=opening,
        reached=opening + moved,
        closing=closing,
    )
    return Invalid("balances_differ", text)


def _check(statement: Statement, given: Conventions) -> None:
    for code in {statement.currency, *(entry.currency for entry in statement.entries)}:
        if code and code.strip().upper() != given.currency:
            raise other_currency(code, given.currency)
    opening, closing = statement.opening, statement.closing
    moved = sum((entry.amount for entry in statement.entries), Decimal())
    if opening is not None and closing is not None and opening + moved != closing:
        raise not_adding_up(opening, moved, closing)
