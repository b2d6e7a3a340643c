"""Opening balances: what customers owed, or had in credit, before these books began.

A debt is stored as an order with no lines, and a credit as money with no method.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.commerce import ledger
from cluckwork.commerce.allocations import settling
from cluckwork.commerce.customers import customers
from cluckwork.commerce.orders import posting as orders
from cluckwork.commerce.payments import posting as money
from cluckwork.core import clock, holds
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.inputs import Day, Input, Ref
from cluckwork.core.messages import msg
from cluckwork.core.money import Money, PositiveAmount
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

MAX_ITEMS = 200

_EXISTING = """
    SELECT id, customer_id, order_date AS day, total_minor AS amount_minor, false AS credit
    FROM orders
    WHERE farm_id = :farm AND customer_id = ANY(:ids) AND opening AND status = 'confirmed'
    UNION ALL
    SELECT id, customer_id, payment_date, amount_minor, true FROM payments
    WHERE farm_id = :farm AND customer_id = ANY(:ids) AND kind = 'opening_credit'
      AND status = 'recorded'
"""


class NewOpeningBalance(Input):
    customer: Ref = Field(validation_alias="customer_id", description="Name or id.")
    amount: PositiveAmount = Field(description="In the farm's currency.")
    date: Day | None = Field(None, description="Since when. Default today.")
    due_date: Day | None = Field(None, description="Default: by the customer's terms.")
    credit: bool = Field(False, description="True if the farm owes it to the customer.")

    @model_validator(mode="after")
    def _only_debts_fall_due(self) -> Self:
        if self.credit and self.due_date:
            raise ValueError("a credit has no due date")
        return self


class NewOpeningBalances(Input):
    items: list[NewOpeningBalance] = Field(
        min_length=1, max_length=MAX_ITEMS, description="A customer may have several."
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsaved:
    account: ledger.Account
    amount_minor: int
    day: date
    due_date: date | None = None
    credit: bool = False
    external_reference: str | None = None
    id: UUID = field(default_factory=clock.new_id)


@dataclass(slots=True)
class OpeningBalance:
    id: Id
    customer_id: Id
    customer: str
    customer_added: bool
    date: date
    amount: Money
    credit: bool


@dataclass(slots=True)
class OpeningBalances:
    items: list[OpeningBalance]
    owed: Money
    credit: Money


async def existing(tx: Tx, customer_ids: Iterable[UUID]) -> list[Row]:
    return await tx.all(_EXISTING, ids=list(customer_ids))


async def post(tx: Tx, balances: Sequence[Unsaved]) -> None:
    debts = [
        orders.Unsaved(
            id=each.id,
            account=each.account,
            order_date=each.day,
            due_date=each.due_date,
            status="confirmed",
            history=True,
            opening_minor=each.amount_minor,
            external_reference=each.external_reference,
        )
        for each in balances
        if not each.credit
    ]
    credits = [
        money.Unsaved(
            id=each.id,
            account=each.account,
            kind="opening_credit",
            payment_date=each.day,
            amount_minor=each.amount_minor,
            reference=each.external_reference,
        )
        for each in balances
        if each.credit
    ]
    await orders.post(tx, debts)
    await settling.settle(
        tx, settling.first_days((d.account.customer_id, d.order_date) for d in debts)
    )
    await money.post(tx, credits)


@writes("opening_balances.record")
async def record(tx: Tx, data: NewOpeningBalances) -> OpeningBalances:
    tx.require(ADMIN_ONLY, msg("record opening balances"))
    ids, added = await _customers(tx, [item.customer for item in data.items])
    accounts = await ledger.lock_existing(tx, ids)
    balances = [
        Unsaved(
            account=accounts[id],
            amount_minor=tx.minor_units(item.amount, f"items.{at}.amount"),
            day=tx.not_in_future(item.date, f"items.{at}.date"),
            due_date=item.due_date,
            credit=item.credit,
        )
        for at, (id, item) in enumerate(zip(ids, data.items, strict=True))
    ]
    if tx.holds_duplicates:
        _hold_repeats(tx, balances, await existing(tx, accounts))
    await post(tx, balances)
    return OpeningBalances(
        items=[_show(tx, each, each.account.customer_id in added) for each in balances],
        owed=tx.money(sum(each.amount_minor for each in balances if not each.credit)),
        credit=tx.money(sum(each.amount_minor for each in balances if each.credit)),
    )


async def _customers(tx: Tx, refs: Sequence[Ref]) -> tuple[list[UUID], set[UUID]]:
    """The id of each, and those that had to be added."""
    await tx.advisory_lock("save customer")  # Or two calls could each add the same name.
    ids, added = [], set()
    for ref in refs:
        if isinstance(ref, UUID):
            row = await customers.find(tx, ref)
        elif known := await customers.names.find_if_any(tx, ref):
            row = known
        else:
            (row,) = await customers.add(tx, [{"name": ref}])
            await customers.hold_lookalike(tx, row)
            added.add(row["id"])
        ids.append(row["id"])
    return ids, added


def _hold_repeats(tx: Tx, balances: Sequence[Unsaved], stored: Sequence[Row]) -> None:
    """However old, and whatever the date, since one left out defaults to a new today."""
    twins = {(row["customer_id"], row["amount_minor"], row["credit"]): row["id"] for row in stored}
    for each in balances:
        if twin := twins.get((each.account.customer_id, each.amount_minor, each.credit)):
            recorded = msg(
                "{name} already has an opening balance of {amount}.",
                name=each.account.name,
                amount=tx.money(each.amount_minor),
            )
            raise holds.duplicate(recorded, twin)


def _show(tx: Tx, balance: Unsaved, customer_added: bool) -> OpeningBalance:
    return OpeningBalance(
        id=balance.id,
        customer_id=balance.account.customer_id,
        customer=balance.account.name,
        customer_added=customer_added,
        date=balance.day,
        amount=tx.money(balance.amount_minor),
        credit=balance.credit,
    )
