"""What a sale would come to, and how much of it the customer's credit would pay."""

from dataclasses import dataclass

from cluckwork.commerce import amounts
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import records
from cluckwork.commerce.orders.lines import NewLine
from cluckwork.commerce.payments.records import sees_accounts
from cluckwork.commerce.sales import selling
from cluckwork.core.inputs import Input, Ref
from cluckwork.core.money import Money
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx

_CREDIT = "SELECT standing_minor FROM balances WHERE farm_id = :farm AND customer_id = :customer"


class Buyer(Input):
    customer: Ref | None = None


@dataclass(slots=True)
class Quote:
    total: Money | None = None
    tax: Money | None = None
    credit: Money | None = None  # Null when there is none, and without the money tier.
    due: Money | None = None  # What that credit leaves to pay.


@reads
async def of_buyer(tx: Tx, buyer: Buyer) -> Quote:
    """Only the credit, for a sale that has no lines yet."""
    return await _quote(tx, buyer.customer)


@reads
async def of_sale(tx: Tx, data: selling.NewSale) -> Quote:
    _, lines = await selling.priced(tx, data)
    totals = amounts.calculate(lines, tx.farm.prices_include_tax)
    return await _quote(tx, data.customer, totals.total_minor, totals.tax_minor)


@reads
async def lines_of(tx: Tx, data: selling.NewSale) -> list[NewLine]:
    """The lines that a `repeat` stands for."""
    _, lines = await selling.asked_for(tx, data)
    return lines


@reads
async def of_draft(tx: Tx, ref: Ref) -> Quote:
    order = await records.find(tx, ref)
    customer = order["customer_id"] if order["status"] == "draft" else None
    return await _quote(tx, customer, order["total_minor"], order["tax_minor"])


async def _quote(
    tx: Tx, customer: Ref | None, total_minor: int | None = None, tax_minor: int = 0
) -> Quote:
    quote = Quote(total=tx.money_or_none(total_minor), tax=tx.money_or_none(tax_minor or None))
    if customer and sees_accounts(tx):
        credit_minor = await tx.value(_CREDIT, customer=(await customers.find(tx, customer))["id"])
        if credit_minor > 0:
            quote.credit = tx.money(credit_minor)
            if total_minor is not None:
                quote.due = tx.money(max(0, total_minor - credit_minor))
    return quote
