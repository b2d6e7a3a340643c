"""What an expense looks like, and reading them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.payments.records import Method
from cluckwork.core.inputs import Dates, Day, Ref
from cluckwork.core.kinds import name_in
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads, reports
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id, extended
from cluckwork.costs import access
from cluckwork.costs.categories import categories
from cluckwork.costs.suppliers import SupplierChoice, suppliers
from cluckwork.db.connection import Row
from cluckwork.production.flocks import FlockFilter, flocks
from cluckwork.production.supplies.measures import ShownQuantity, plain

NOUN = msg("expense")

Status = Literal["recorded", "voided"]

_EXPENSES = f"""
    SELECT r.*, {name_in("expense_categories", "category_id")} AS category,
           {name_in("suppliers", "supplier_id")} AS supplier,
           {name_in("flocks", "flock_id")} AS flock,
           {name_in("money_accounts", "account_id")} AS account,
           ARRAY(SELECT (l.supply_id, s.name, l.quantity, l.unit, l.amount_minor)
                 FROM expense_lines l JOIN supplies s ON s.farm_id = :farm AND s.id = l.supply_id
                 WHERE l.farm_id = :farm AND l.expense_id = r.id ORDER BY l.position) AS lines
    FROM expenses r WHERE r.farm_id = :farm
"""
_FILTERS = {
    "unpaid": "r.open_minor > 0",
    "due_by": "r.due_date <= :due_by",
    "category": "r.category_id = :category",
    "supplier": "r.supplier_id = :supplier",
    "flock": "r.flock_id = :flock",
    "date_from": "r.expense_date >= :date_from",
    "date_to": "r.expense_date <= :date_to",
}
_NEWEST_FIRST = Listing(
    "expenses", _EXPENSES, {"r.expense_date": dt.date, "r.id": UUID}, _FILTERS, descending=True
)
_EARLIEST_DUE = Listing("bills", _EXPENSES, {"r.due_date": dt.date, "r.id": UUID}, _FILTERS)
_TOTALS = """
    SELECT count(*), coalesce(sum(amount_minor), 0), sum(tax_minor), coalesce(sum(open_minor), 0),
           coalesce(sum(open_minor) FILTER (WHERE due_date < :today), 0)
    FROM expenses r WHERE r.farm_id = :farm AND r.status = 'recorded'
"""


class ExpenseQuery(Dates, PageQuery):
    unpaid: bool = Field(False, description="Only open bills, earliest due first.")
    due_by: Day | None = Field(None, description="Only open bills due by this day.")
    category: Ref | None = Field(None, validation_alias="category_id", description="Name or id.")
    supplier: SupplierChoice = None
    flock: FlockFilter = None


@dataclass(slots=True)
class ExpenseLine:
    supply_id: Id
    supply: str
    quantity: ShownQuantity
    unit: str
    amount: Money


@dataclass(slots=True)
class Expense:
    id: Id
    date: dt.date
    category: str
    supplier_id: Id | None
    supplier: str | None
    flock_id: Id | None
    flock: str | None
    amount: Money  # Tax included. Negative on a supplier's credit.
    tax: Money | None
    due_date: dt.date | None
    outstanding: Money
    paid_by: Method | None
    account: str | None
    spread_months: int | None
    eggs: int | None  # Bought in.
    lines: list[ExpenseLine]
    status: Status
    reference: str | None
    note: str | None
    void_reason: str | None


@dataclass(slots=True)
class ExpenseTotals:
    count: int
    amount: Money
    tax: Money | None
    outstanding: Money
    overdue: Money


@dataclass(slots=True)
class Expenses(Page[Expense]):
    items: list[Expense]
    totals: ExpenseTotals


def show(tx: Tx, row: Row) -> Expense:
    return Expense(
        id=row["id"],
        date=row["expense_date"],
        category=row["category"],
        supplier_id=row["supplier_id"],
        supplier=row["supplier"],
        flock_id=row["flock_id"],
        flock=row["flock"],
        amount=tx.money(row["amount_minor"]),
        tax=tx.money_or_none(row["tax_minor"] or None),
        due_date=row["due_date"],
        outstanding=tx.money(row["open_minor"]),
        paid_by=row["paid_by"],
        account=row["account"],
        spread_months=row["spread_months"] if row["spread_months"] > 1 else None,
        eggs=row["eggs"],
        lines=[
            ExpenseLine(id, supply, plain(quantity), unit, tx.money(amount_minor))
            for id, supply, quantity, unit, amount_minor in row["lines"]
        ],
        status=row["status"],
        reference=row["reference"],
        note=row["note"],
        void_reason=row["void_reason"],
    )


async def find_all(tx: Tx, ids: Sequence[UUID]) -> list[Row]:
    access.require_role(tx)
    return await tx.each_by_id(f"{_EXPENSES} AND r.id = ANY(:ids)", ids, NOUN)


async def find(tx: Tx, id: UUID) -> Row:
    return (await find_all(tx, [id]))[0]


async def load(tx: Tx, id: UUID) -> Expense:
    return show(tx, await find(tx, id))


async def listed(tx: Tx, query: ExpenseQuery) -> Expenses:
    """Voided ones are listed too. The totals cover the whole filter, less the voided."""
    access.require_role(tx)
    unpaid = query.unpaid or query.due_by is not None
    filters = {
        "unpaid": unpaid,
        "due_by": query.due_by,
        "category": await categories.filter_id(tx, query.category),
        "supplier": await suppliers.filter_id(tx, query.supplier),
        "flock": await flocks.filter_id(tx, query.flock),
        "date_from": query.date_from,
        "date_to": query.date_to,
    }
    listing = _EARLIEST_DUE if unpaid else _NEWEST_FIRST
    found = await listing.page(tx, query, show, **filters)
    count, amount, tax, left, late = await tx.one(_TOTALS + listing.conditions(filters), **filters)
    totals = ExpenseTotals(
        count=count,
        amount=tx.money(amount),
        tax=tx.money_or_none(tax or None),
        outstanding=tx.money(left),
        overdue=tx.money(late),
    )
    return extended(found, Expenses, totals)


get = reads(load)
page = reports(listed)
