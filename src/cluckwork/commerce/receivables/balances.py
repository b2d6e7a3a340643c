"""What each customer owes, read from the rows that every write maintains."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.customers import CustomerFilter, customers
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads_by_key
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

_LISTING = Listing(
    "balance",
    """SELECT b.*, (SELECT name FROM customers WHERE farm_id = :farm AND id = b.customer_id)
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
    # Most customers have none of these, and then each is null.
    brought_forward: Money | None  # Opening debts less opening credits.
    returned: Money | None
    written_off: Money | None


@reads_by_key
async def page(tx: Tx, query: BalanceQuery) -> Page[Balance]:
    tx.require(SALES_ACCESS, msg("see balances"))
    customer = await customers.filter_id(tx, query.customer)
    return await _LISTING.page(tx, query, _show, customer=customer, owing_only=query.owing_only)


def _show(tx: Tx, row: Row) -> Balance:
    return Balance(
        customer_id=row["customer_id"],
        customer=row["name"],
        confirmed_total=tx.money(row["confirmed_minor"]),
        paid=tx.money(row["paid_minor"]),
        credited=tx.money(row["credited_minor"]),
        refunded=tx.money(row["refunded_minor"]),
        outstanding=tx.money(-row["standing_minor"]),
        brought_forward=tx.money_or_none(row["opening_minor"] or None),
        returned=tx.money_or_none(row["returned_minor"] or None),
        written_off=tx.money_or_none(row["written_off_minor"] or None),
    )
