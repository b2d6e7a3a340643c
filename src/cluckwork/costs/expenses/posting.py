"""The one path that stores expenses, for tools, routes, pages, imports and bank lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from cluckwork.commerce import amounts
from cluckwork.commerce.cashbook import movements
from cluckwork.commerce.cashbook.accounts import money_accounts
from cluckwork.commerce.payments.records import Method
from cluckwork.core import clock
from cluckwork.core.errors import Invalid
from cluckwork.core.messages import FieldName, Message, msg
from cluckwork.core.transaction import Tx
from cluckwork.costs import access, payables, spreading
from cluckwork.costs.expenses import records
from cluckwork.db.connection import Row
from cluckwork.db.schema.costs import expense_lines, expense_parts, expenses
from cluckwork.production.supplies import store
from cluckwork.production.supplies.catalogue import Supply


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    supply: Supply
    category_id: UUID
    quantity: Decimal
    unit: str
    own_quantity: Decimal  # In the supply's own unit.
    amount_minor: int  # Tax included.
    id: UUID = field(default_factory=clock.new_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unsaved:
    expense_date: date
    category: Row
    amount_minor: int  # Tax included. It and the tax are negative on a supplier's credit.
    tax_minor: int = 0
    rate: amounts.Rate | None = None
    supplier: Row | None = None
    flock: Row | None = None
    due_date: date | None = None  # By default, after the supplier's terms.
    paid_by: Method | None = None  # Without it, a bill.
    account_id: UUID | None = None  # By default, the method's own.
    spread_months: int = 1
    lines: Sequence[Line] = ()
    eggs: int | None = None
    reference: str | None = None
    note: str | None = None
    id: UUID = field(default_factory=clock.new_id)

    @property
    def supplier_id(self) -> UUID | None:
        return self.supplier["id"] if self.supplier else None

    @property
    def flock_id(self) -> UUID | None:
        return self.flock["id"] if self.flock else None

    def net_of_lines(self) -> list[int]:
        """Each line bears its share of the tax."""
        if not self.lines:
            return []
        gross = [line.amount_minor for line in self.lines]
        taxes = amounts.apportion(self.tax_minor, [*gross, self.amount_minor - sum(gross)])
        return [amount - tax for amount, tax in zip(gross, taxes, strict=False)]


def contradiction(field: str, problem: Message) -> Invalid:
    text = msg("{field}: {problem}", field=FieldName(field), problem=problem)
    return Invalid("invalid_input", text)


def check(tx: Tx, new: Unsaved) -> None:
    """Raise what `post` would for this expense. It runs no SQL."""
    tx.not_in_future(new.expense_date, "date")
    tx.post_on(new.expense_date)
    if not new.amount_minor:
        raise contradiction("amount", msg("must be above zero."))
    if abs(new.tax_minor) >= abs(new.amount_minor) or new.tax_minor * new.amount_minor < 0:
        raise contradiction("tax", msg("must be less than the amount, which includes it."))
    if new.due_date and new.paid_by:
        raise contradiction("due_date", msg("an expense that is paid already has none."))
    if new.due_date and new.due_date < new.expense_date:
        raise contradiction("due_date", msg("must not be before the expense's date."))
    if new.account_id and not new.paid_by:
        raise contradiction("paid_by", msg("say how it was paid, or name no account for a bill."))
    if new.amount_minor < 0 and not (new.supplier or new.paid_by):
        raise contradiction("supplier", msg("a credit that was not paid back needs one."))
    if new.lines and sum(line.amount_minor for line in new.lines) > new.amount_minor:
        raise contradiction("lines", msg("they add up to more than the amount."))
    if new.spread_months > 1 and (new.lines or new.eggs):
        raise contradiction("spread_months", msg("supplies and bought-in eggs are not spread."))
    if not 1 <= new.spread_months <= spreading.MAX_MONTHS:
        most = msg("must be from 1 to {most}.", most=spreading.MAX_MONTHS)
        raise contradiction("spread_months", most)


async def post(tx: Tx, batch: Sequence[Unsaved]) -> list[records.Expense]:
    """Check, store and audit the expenses, with their supplies, their money and their bills."""
    access.require_role(tx)
    tx.stores_money()
    for new in batch:
        check(tx, new)
    rows = [await _row(tx, new) for new in batch]
    async with payables.changing(tx, ((new.supplier_id, None) for new in batch if not new.paid_by)):
        await tx.insert(expenses, rows)
    await tx.insert(expense_parts, [part for new in batch for part in _parts(new)])
    await _store_supplies(tx, batch)
    paid = [
        movements.Movement(
            kind="expense",
            record_id=row["id"],
            account_id=row["account_id"],
            day=row["expense_date"],
            amount_minor=-row["amount_minor"],
        )
        for row in rows
        if row["paid_by"]
    ]
    await movements.post(tx, paid)
    stored = [records.show(tx, row) for row in await records.find_all(tx, [n.id for n in batch])]
    for expense in stored:
        tx.audit("expense", expense.id, "created", after=expense)
    return stored


async def _row(tx: Tx, new: Unsaved) -> dict[str, Any]:
    is_bill = not new.paid_by and new.amount_minor > 0
    terms = timedelta(new.supplier["payment_terms_days"] or 0 if new.supplier else 0)
    return {
        "id": new.id,
        "expense_date": new.expense_date,
        "category_id": new.category["id"],
        "supplier_id": new.supplier_id,
        "flock_id": new.flock_id,
        "amount_minor": new.amount_minor,
        "tax_minor": new.tax_minor,
        "tax_rate_id": new.rate and new.rate.id,
        "tax_percent": new.rate and new.rate.percent,
        "due_date": (new.due_date or new.expense_date + terms) if is_bill else None,
        "open_minor": new.amount_minor if is_bill else 0,
        "paid_by": new.paid_by,
        "account_id": new.paid_by
        and (new.account_id or await money_accounts.choose(tx, new.paid_by, None)),
        "spread_months": new.spread_months,
        "eggs": new.eggs,
        "reference": new.reference,
        "note": new.note,
    }


def _parts(new: Unsaved) -> list[dict[str, Any]]:
    """Supplies are left out, since they count when they are used."""
    cost_minor = new.amount_minor - new.tax_minor - sum(new.net_of_lines())
    return [
        {
            "expense_id": new.id,
            "counts_on": day,
            "cost_minor": part,
            "category_id": new.category["id"],
            "flock_id": new.flock_id,
            "bought_eggs": bool(new.eggs),
        }
        for day, part in spreading.spread(cost_minor, new.expense_date, new.spread_months)
        if part
    ]


async def _store_supplies(tx: Tx, batch: Sequence[Unsaved]) -> None:
    rows, lots = [], []
    for new in batch:
        for position, (line, net) in enumerate(zip(new.lines, new.net_of_lines(), strict=True)):
            rows.append(
                {
                    "id": line.id,
                    "expense_id": new.id,
                    "position": position,
                    "supply_id": line.supply.id,
                    "category_id": line.category_id,
                    "quantity": line.quantity,
                    "unit": line.unit,
                    "amount_minor": line.amount_minor,
                    "net_minor": net,
                }
            )
            lots.append(
                store.NewLot(
                    id=line.id,
                    supply_id=line.supply.id,
                    bought_on=new.expense_date,
                    quantity=line.own_quantity,
                    cost_minor=net,
                )
            )
    await store.receive(tx, lots)
    await tx.insert(expense_lines, rows)
