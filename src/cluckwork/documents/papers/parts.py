"""What several kinds of document have in common."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.commerce import walk_in
from cluckwork.commerce.customers import Customer, customers
from cluckwork.commerce.orders.views import TaxAtRate
from cluckwork.core.inputs import EARLIEST
from cluckwork.core.messages import Choice, Message, msg
from cluckwork.core.money import Money
from cluckwork.core.periods import Period
from cluckwork.core.transaction import Tx
from cluckwork.documents.model import Fact, Subject

VOID = msg("Void")


async def addressee(tx: Tx, customer_id: UUID | None) -> Customer | None:
    if customer_id is None or customer_id == walk_in.ID:
        return None
    return await customers.load(tx, customer_id)


def period_so_far(tx: Tx, subject: Subject, usual_start: Callable[[date], date]) -> Period:
    """A last day in the future means today, so that a link never shows the days that follow."""
    end = min(subject.dates.date_to or tx.today, tx.today)
    start = subject.dates.date_from or max(usual_start(end), EARLIEST)
    return Period(tx.not_in_future(start, "date_from"), end)


def is_zero(money: Money) -> bool:
    return not Decimal(money.amount)


def negated(money: Money) -> Money:
    if is_zero(money):
        return money
    amount = money.amount[1:] if money.amount.startswith("-") else f"-{money.amount}"
    return Money(amount, money.currency)


def percent(rate: float | Decimal | None) -> Message | None:
    return None if rate is None else msg("{percent}%", percent=rate)


def tax_facts(net: Money, rates: Sequence[TaxAtRate]) -> list[Fact]:
    """Nothing at all where no line has tax."""
    if not rates:
        return []
    return [Fact(msg("Before tax"), net), *(Fact(_tax_label(each), each.tax) for each in rates)]


def _tax_label(rate: TaxAtRate) -> Message:
    if rate.percent is None:
        return msg("Tax")
    return msg("Tax at {percent}% on {net}", percent=rate.percent, net=rate.net)


def entry_name(kind: str, number: str | None, method: str | None) -> Message:
    """What a customer would call something that changed their account."""
    if number and kind == "credit_note":
        return msg("Credit note {number}", number=number)
    if number:
        return msg("Invoice {number}", number=number)
    name = _ENTRIES[kind]
    if method and method != "other":
        return msg("{entry} ({method})", entry=name, method=Choice(method))
    return name


_ENTRIES = {
    "payment": msg("Payment"),
    "returned_payment": msg("Returned payment"),
    "credit_note": msg("Credit note"),
    "refund": msg("Refund"),
    "write_off": msg("Written off"),
    "opening_balance": msg("Brought forward"),
    "opening_credit": msg("Credit brought forward"),
}
