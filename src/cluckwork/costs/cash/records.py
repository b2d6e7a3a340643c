"""What a transfer, drawing, deposit or count looks like, and reading them."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

from cluckwork.commerce.cashbook.balances import EXPECTED_AT_COUNT
from cluckwork.core.inputs import AnyCase, Dates
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.core.paging import Listing, Page, PageQuery
from cluckwork.core.service import reads
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.costs import access
from cluckwork.costs.expenses.records import Status
from cluckwork.db.connection import Row

NOUN = msg("cash movement")

Kind = Annotated[Literal["transfer", "count", "drawing", "deposit"], AnyCase]

_ACCOUNT_NAME = "(SELECT name FROM money_accounts WHERE farm_id = :farm AND id = m.{})"
_MOVEMENTS = f"""
    SELECT m.*, {_ACCOUNT_NAME.format("account_id")} AS account,
           {_ACCOUNT_NAME.format("to_account_id")} AS to_account,
           CASE WHEN m.kind = 'count' AND m.status = 'recorded' THEN {EXPECTED_AT_COUNT} END
               AS expected_minor
    FROM cash_movements m WHERE m.farm_id = :farm
"""
_LISTING = Listing(
    "cash movements",
    _MOVEMENTS,
    {"m.movement_date": date, "m.id": UUID},
    {"date_from": "m.movement_date >= :date_from", "date_to": "m.movement_date <= :date_to"},
    descending=True,
)


class CashMovementQuery(Dates, PageQuery):
    pass


@dataclass(slots=True)
class CashMovement:
    id: Id
    kind: Kind
    date: date
    account_id: Id
    account: str
    to_account: str | None
    amount: Money
    expected: Money | None  # What the other records say that a count should have found.
    difference: Money | None  # Negative when money was missing.
    status: Status
    reference: str | None
    note: str | None
    void_reason: str | None


def show(tx: Tx, row: Row) -> CashMovement:
    expected = row["expected_minor"] if access.sees_costs(tx) else None
    return CashMovement(
        id=row["id"],
        kind=row["kind"],
        date=row["movement_date"],
        account_id=row["account_id"],
        account=row["account"],
        to_account=row["to_account"],
        amount=tx.money(row["amount_minor"]),
        expected=tx.money_or_none(expected),
        difference=None if expected is None else tx.money(row["amount_minor"] - expected),
        status=row["status"],
        reference=row["reference"],
        note=row["note"],
        void_reason=row["void_reason"],
    )


async def load_all(tx: Tx, ids: list[UUID]) -> list[CashMovement]:
    access.require_role(tx)
    rows = await tx.each_by_id(f"{_MOVEMENTS} AND m.id = ANY(:ids)", ids, NOUN)
    return [show(tx, row) for row in rows]


async def load(tx: Tx, id: UUID) -> CashMovement:
    return (await load_all(tx, [id]))[0]


get = reads(load)


@reads
async def page(tx: Tx, query: CashMovementQuery) -> Page[CashMovement]:
    """Newest first, voided ones included."""
    access.require_role(tx)
    return await _LISTING.page(tx, query, show, date_from=query.date_from, date_to=query.date_to)
