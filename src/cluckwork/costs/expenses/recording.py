"""Recording one expense, from what a person says of it."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from cluckwork.commerce import amounts
from cluckwork.commerce.cashbook.accounts import AccountChoice, money_accounts
from cluckwork.commerce.payments.records import METHODS, Method
from cluckwork.commerce.tax_rates import tax_rates
from cluckwork.core import holds
from cluckwork.core.inputs import Day, Input, Quantity, Ref, Text, Whole
from cluckwork.core.messages import msg
from cluckwork.core.money import Amount, PositiveAmount, within_range
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.costs import access, payables
from cluckwork.costs.categories import categories
from cluckwork.costs.expenses import posting, slips
from cluckwork.costs.expenses.posting import Line, contradiction
from cluckwork.costs.expenses.records import Expense
from cluckwork.costs.spreading import MAX_MONTHS
from cluckwork.costs.suppliers import SupplierChoice, suppliers
from cluckwork.db.connection import Row
from cluckwork.production.flocks import flocks
from cluckwork.production.stock import purchases
from cluckwork.production.supplies.catalogue import SupplyQuantity, supplies
from cluckwork.production.units import UnitChoice

MAX_LINES = 50


class NewLine(SupplyQuantity):
    amount: Amount | None = Field(None, description="The line's total. Optional if alone.")


class BoughtEggs(Input):
    grade: Ref = Field(validation_alias="grade_id", description="Name or id.")
    quantity: Quantity = Field(description="Of `unit`.")
    unit: UnitChoice = None
    unit_price: PositiveAmount | None = Field(None, description="Instead of `amount`.")
    best_before: Day | None = Field(None, description="If marked.")


class NewExpense(Input):
    category: Ref | None = Field(
        None, validation_alias="category_id", description="Name or id. Optional with lines or eggs."
    )
    amount: PositiveAmount | None = Field(None, description="With tax. Default: sum of lines.")
    date: Day | None = Field(None, description="Default today.")
    supplier: SupplierChoice = Field(None, description="Name or id. A new name is added.")
    due_date: Day | None = Field(None, description="Default: the supplier's terms.")
    paid_by: Method | None = Field(None, description=f"Without it, a bill. {METHODS}")
    account: AccountChoice = None
    flock: Ref | None = Field(None, validation_alias="flock_id", description="Name or id.")
    lines: list[NewLine] = Field([], max_length=MAX_LINES, description="Supplies bought.")
    eggs: BoughtEggs | None = Field(None, description="Eggs bought in, added to stock.")
    spread_months: Annotated[int, Field(ge=1, le=MAX_MONTHS), Whole] = Field(
        1, description="Spread the cost, as for pullets."
    )
    tax_rate: Ref | None = Field(
        None, validation_alias="tax_rate_id", description="Name, if tax is recoverable."
    )
    tax: Amount | None = Field(None, description="Recoverable tax. Default: by tax_rate.")
    credit: bool = Field(False, description="Money back, or a supplier's credit note.")
    reference: Text | None = Field(None, description="Such as the bill's number.")
    note: Text | None = Field(None, description="Free text.")


async def add(tx: Tx, data: NewExpense) -> Expense:
    access.require_role(tx)
    new = await _priced(tx, data)
    posting.check(tx, new)
    await slips.hold_duplicate(tx, new)
    if eggs := data.eggs:
        await payables.lock(tx, [(new.supplier_id, None)])
        bought = purchases.Bought(
            grade=eggs.grade, quantity=eggs.quantity, unit=eggs.unit, best_before=eggs.best_before
        )
        supplier = new.supplier["name"] if new.supplier else None
        (lot,) = await purchases.buy(tx, new.id, new.expense_date, [bought], supplier=supplier)
        new = replace(new, eggs=lot.entered.eggs)
    await slips.hold_unusual(tx, new)
    (expense,) = await posting.post(tx, [new])
    return expense


record = writes("expense.record")(add)


async def _priced(tx: Tx, data: NewExpense) -> posting.Unsaved:
    if data.lines and data.eggs:
        raise contradiction("eggs", msg("record eggs and supplies as separate expenses."))
    if data.credit and (data.lines or data.eggs):
        raise contradiction("credit", msg("it is an amount, with no supplies or eggs."))
    lines = await _lines(tx, data)
    amount_minor = _amount(tx, data, lines)
    rate = None
    if data.tax_rate is not None:
        row = await tax_rates.find_active(tx, data.tax_rate)
        rate = amounts.Rate(row["id"], row["percent"])
    tax_minor = tx.minor_units_or_none(data.tax, "tax")
    if tax_minor is None:
        tax_minor = amounts.tax_on(amount_minor, rate.percent, included=True) if rate else 0
    sign = -1 if data.credit else 1
    return posting.Unsaved(
        expense_date=holds.happened_on(tx, data.date, "date"),
        category=await _category(tx, data, lines),
        amount_minor=sign * amount_minor,
        tax_minor=sign * tax_minor,
        rate=rate,
        supplier=await suppliers.find_or_add(tx, data.supplier) if data.supplier else None,
        flock=await flocks.find_active(tx, data.flock) if data.flock else None,
        due_date=data.due_date,
        paid_by=data.paid_by,
        account_id=await money_accounts.choose(tx, None, data.account) if data.account else None,
        spread_months=data.spread_months,
        lines=lines,
        reference=data.reference or None,
        note=data.note,
    )


async def _lines(tx: Tx, data: NewExpense) -> list[Line]:
    by_kind = await categories.of_supplies(tx) if data.lines else {}
    lines = []
    for given in data.lines:
        amount = data.amount if given.amount is None and len(data.lines) == 1 else given.amount
        if amount is None:
            raise contradiction("lines", msg("give the amount of each."))
        supply, own_quantity = await supplies.measure(tx, given)
        lines.append(
            Line(
                supply=supply,
                category_id=by_kind[supply.kind]["id"],
                quantity=given.quantity,
                unit=given.unit or supply.unit,
                own_quantity=own_quantity,
                amount_minor=tx.minor_units(amount),
            )
        )
    return lines


def _amount(tx: Tx, data: NewExpense, lines: list[Line]) -> int:
    stated = tx.minor_units_or_none(data.amount)
    if data.eggs and data.eggs.unit_price:
        price = tx.minor_units(data.eggs.unit_price, "unit_price")
        worth = within_range(amounts.extended(data.eggs.quantity, price), "amount")
        if stated not in (None, worth):
            problem = msg(
                "the eggs come to {worth}. Give only one of the two.", worth=tx.money(worth)
            )
            raise contradiction("amount", problem)
        return worth
    if stated is None and not lines:
        raise contradiction("amount", msg("say what it cost."))
    return stated or within_range(sum(line.amount_minor for line in lines), "amount")


async def _category(tx: Tx, data: NewExpense, lines: list[Line]) -> Row:
    if data.category is not None:
        return await categories.find_active(tx, data.category)
    if not (lines or data.eggs):
        raise contradiction("category", msg("give one, such as Wages or Transport."))
    return (await categories.of_supplies(tx))[lines[0].supply.kind if lines else "other"]
