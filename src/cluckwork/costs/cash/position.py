"""What is in each money account on a day, and what moved one."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from cluckwork.commerce.cashbook import balances
from cluckwork.commerce.cashbook.accounts import AccountKind, money_accounts
from cluckwork.commerce.cashbook.movements import MovedBy
from cluckwork.core.inputs import Dates, Day, Input, Ref
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access
from cluckwork.db.connection import Row

LATEST_SHOWN = 20


def _name(table: str, column: str, of: str) -> str:
    return f"""(SELECT n.name FROM {of} x JOIN {table} n ON n.farm_id = :farm AND n.id = x.{column}
                WHERE x.farm_id = :farm AND x.id = m.record_id)"""


_MOVEMENTS = Listing(
    "account movements",
    f"""SELECT m.*, CASE m.kind
               WHEN 'payment' THEN {_name("customers", "customer_id", "payments")}
               WHEN 'supplier_payment' THEN {_name("suppliers", "supplier_id", "supplier_payments")}
               WHEN 'expense' THEN {_name("expense_categories", "category_id", "expenses")}
           END AS name,
           (SELECT kind FROM cash_movements WHERE farm_id = :farm AND id = m.record_id) AS cash_kind
        FROM account_movements m WHERE m.farm_id = :farm AND m.account_id = :account""",
    {"m.day": date, "m.entered_at": datetime, "m.record_id": UUID},
    {"date_from": "m.day >= :date_from", "date_to": "m.day <= :date_to"},
    descending=True,
)


class CashQuery(Input):
    date: Day | None = Field(None, description="At the end of this day. Default: now.")
    account: Ref | None = Field(
        None, validation_alias="account_id", description="Name or kind. Adds its last movements."
    )


class MovementQuery(Dates, PageQuery):
    pass


@dataclass(slots=True)
class AccountBalance:
    id: Id
    account: str
    kind: AccountKind
    balance: Money
    counted_on: date | None  # Without a count, the balance starts from nothing.
    count_id: Id | None


@dataclass(slots=True)
class AccountMovement:
    id: Id  # Of the record that moved the money.
    kind: MovedBy
    cash_kind: Literal["transfer", "drawing", "deposit"] | None
    date: date
    direction: Literal["in", "out"]
    amount: Money
    name: str | None  # The customer, the supplier or the category.


@dataclass(slots=True)
class CashPosition:
    date: date
    items: list[AccountBalance]
    total: Money
    movements: list[AccountMovement] | None


async def position(tx: Tx, query: CashQuery) -> CashPosition:
    """An archived account is left out once it is empty."""
    access.require_role(tx)
    day = tx.not_in_future(query.date, "date")
    only = (await money_accounts.find(tx, query.account))["id"] if query.account else None
    rows = await balances.at_end_of(tx, day, only)
    items = [
        AccountBalance(
            id=row["id"],
            account=row["name"],
            kind=row["kind"],
            balance=tx.money(row["balance_minor"]),
            counted_on=row["counted_on"],
            count_id=row["count_id"],
        )
        for row in rows
        if only or row["status"] == "active" or row["balance_minor"]
    ]
    latest = only and await _movements(tx, only, MovementQuery(date_to=day, limit=LATEST_SHOWN))
    total = tx.money(sum(int(row["balance_minor"]) for row in rows))
    return CashPosition(day, items, total, latest.items if latest else None)


async def _movements(tx: Tx, account_id: UUID, query: MovementQuery) -> Page[AccountMovement]:
    """Newest first. A count moves no money, so it is not among them."""
    access.require_role(tx)
    await money_accounts.find(tx, account_id)
    dates = query.model_dump(include={"date_from", "date_to"})
    return await _MOVEMENTS.page(tx, query, _movement, account=account_id, **dates)


def _movement(tx: Tx, row: Row) -> AccountMovement:
    return AccountMovement(
        id=row["record_id"],
        kind=row["kind"],
        cash_kind=row["cash_kind"],
        date=row["day"],
        direction="in" if row["incoming"] else "out",
        amount=tx.money(abs(row["amount_minor"])),
        name=row["name"],
    )


read = reads(position)
movements = reads(_movements)
