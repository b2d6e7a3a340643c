"""What each customer owes, read from the rows that every write maintains."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads_by_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

_LISTING = Listing(
    "balance",
    """SELECT b.customer_id,
              (SELECT name FROM customers WHERE farm_id = :farm AND id = b.customer_id),
              b.confirmed_minor, b.paid_minor, b.credited_minor, b.refunded_minor, b.standing_minor
       FROM balances b
       WHERE b.farm_id = :farm AND (b.confirmed_orders > 0 OR b.standing_minor <> 0)""",
    {"b.standing_minor": int, "b.customer_id": UUID},
    {"customer": "b.customer_id = :customer", "owing_only": "b.standing_minor < 0"},
)


class BalanceQuery(PageQuery):
    customer: CustomerFilter = None
    owing_only: bool = Field(False, description="Only customers who owe something.")


@dataclass(slots=True)
class Balance:
    customer_id: Id
    customer: str
    confirmed_total: Money
    paid: Money
    credited: Money
    refunded: Money
    outstanding: Money  # Negative when the customer has credit.


@reads_by_key
async def page(tx: Tx, query: BalanceQuery) -> Page[Balance]:
    tx.require(SALES_ACCESS, "see balances")
    customer = await customers.filter_id(tx, query.customer)
    return await _LISTING.page(tx, query, _show, customer=customer, owing_only=query.owing_only)


def _show(tx: Tx, row: Row) -> Balance:
    id, name, confirmed, paid, credited, refunded, standing = row
    money = tx.money
    return Balance(
        id, name, money(confirmed), money(paid), money(credited), money(refunded), money(-standing)
    )
