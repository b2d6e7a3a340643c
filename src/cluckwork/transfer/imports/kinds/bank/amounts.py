"""Which way each row's money went, and whether the rows add up to the file's balances."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from cluckwork.core.messages import msg
from cluckwork.transfer import words
from cluckwork.transfer.imports.job import Job
from cluckwork.transfer.imports.kinds.bank.columns import BankRow, not_adding_up, other_currency
from cluckwork.transfer.reading.numbers import possible_numbers

_OUT = {"d", "dr", "db", "debit", "dbit", "out", "withdrawal", "paidout", "cargo", "debito"}
_IN = {"c", "cr", "credit", "crdt", "in", "deposit", "paidin", "abono", "credito"}
_OPENING = r"(opening|beginning|starting)balance|(balance)?(broughtforward|bf)|saldoinicial"
_CLOSING = r"(closing|ending)balance|(balance)?(carriedforward|cf)|saldofinal"
_BALANCE_ROW = re.compile(f"({_OPENING}|{_CLOSING})(asof|asat)?\\d*")
_CURRENCY = re.compile(r"(?i:currency|moneda|devise)\W+([A-Z]{3})\b")


def sign(job: Job[BankRow], rows: Sequence[BankRow]) -> None:
    """Leave each row's signed amount in `amount`, or None if it only states a balance."""
    taken = [row.paid_out for row in rows if row.paid_out]
    # M-PESA writes what was withdrawn with a minus. Where most do not, a minus is a reversal.
    out_sign = 1 if sum(each < 0 for each in taken) * 2 > len(taken) else -1
    unsigned = all(row.amount >= 0 for row in rows if row.amount)
    by_word = unsigned and any(row.direction in _OUT for row in rows)
    for row in rows:
        if row.paid_in or row.paid_out:
            row.amount = (row.paid_in or Decimal()) + out_sign * (row.paid_out or 0)
        elif by_word and row.amount and not _states_balance(row):
            if row.direction not in _OUT | _IN:
                job.problems.add(row.line, "direction", msg("It must say debit or credit."))
            row.amount *= -1 if row.direction in _OUT else 1
        if _states_balance(row):
            row.amount, row.balance = None, row.amount if row.balance is None else row.balance
        elif {row.amount, row.paid_in, row.paid_out} == {None} and (
            row.reference or row.balance is None
        ):
            job.problems.add(row.line, None, msg("It has no amount."))


def _states_balance(row: BankRow) -> bool:
    return bool(_BALANCE_ROW.fullmatch(words.key(row.description or row.payer or "")))


def oldest_first(job: Job[BankRow], rows: list[BankRow]) -> list[BankRow]:
    """The rows in the order in which their balances add up. If they never do, that is a problem."""
    days = [row.date for row in rows if row.date]
    likely = rows[::-1] if days and days[0] > days[-1] else rows
    for order in (likely, likely[::-1]):
        if not _first_break(order):
            return order
    if not _adds_up_in_some_order(rows) and (broken := _first_break(likely)):
        row, reached = broken
        cause = msg(
            "The lines do not add up: the balance is {stated}, and the lines before it come to "
            "{reached}. A line is missing or was changed, so download the statement again.",
            stated=row.balance,
            reached=reached,
        )
        job.problems.add(row.line, "balance", cause)
    return likely


def closing_balance(rows: Sequence[BankRow]) -> Decimal | None:
    return rows[-1].balance if rows and not _first_break(rows) else None


def _first_break(rows: Sequence[BankRow]) -> tuple[BankRow, Decimal] | None:
    running = None
    for row in rows:
        if running is not None:
            running += row.amount or 0
            if row.balance not in (None, running):
                return row, running
        elif row.balance is not None:
            running = row.balance
    return None


def _adds_up_in_some_order(rows: Sequence[BankRow]) -> bool:
    """Some files shuffle a day's lines. Each must still start where exactly one other ends."""
    steps = [
        (row.date, row.balance - row.amount, row.balance)
        for row in rows
        if row.date and row.amount and row.balance is not None
    ]
    if len(steps) < len(rows):
        return False
    starts, ends = Counter(start for _, start, _ in steps), Counter(end for *_, end in steps)
    first_day, last_day = min(steps)[0], max(steps)[0]
    first = {start for day, start, _ in steps if day == first_day}
    last = {end for day, _, end in steps if day == last_day}
    unmet, unused = starts - ends, ends - starts
    return unmet.total() <= 1 and unmet.keys() <= first and unused.keys() <= last


def check_heading(job: Job[BankRow], moved: Decimal) -> None:
    """The rows above the header may give the currency, and the balance at either end."""
    cells, ours = job.table.preamble, job.tx.farm.currency.code
    if (stated := _CURRENCY.search(" ".join(cells))) and stated[1] != ours:
        raise other_currency(stated[1], ours)
    openings, closings = _stated(cells, _OPENING), _stated(cells, _CLOSING)
    if openings and closings and closings.isdisjoint(each + moved for each in openings):
        raise not_adding_up(max(openings), moved, max(closings))


def _stated(cells: Sequence[str], label: str) -> set[Decimal]:
    for cell, following in zip(cells, [*cells[1:], ""], strict=False):
        name, _, beside = cell.partition(":")
        if re.fullmatch(f"({label})(asof|asat)?\\d*", words.key(name)):
            return possible_numbers(beside.strip() or following)
    return set()
