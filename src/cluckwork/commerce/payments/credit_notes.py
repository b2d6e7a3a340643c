"""Credit notes: returns, breakage and bad debts. They reduce what is owed and are never cash."""

from dataclasses import replace
from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from cluckwork.commerce import ledger
from cluckwork.commerce.orders import pricing
from cluckwork.commerce.orders import records as orders
from cluckwork.commerce.payments import posting
from cluckwork.commerce.products import products
from cluckwork.core.access import ADMIN_ONLY
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Ref, Text
from cluckwork.core.money import PositiveAmount, within_range
from cluckwork.core.service import writes
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.units import units

_LAST_BOUGHT = """
    SELECT l.product_id AS id, l.product AS name, l.grade_id, l.unit, l.eggs_per_unit,
           l.unit_price_minor AS price_minor
    FROM orders o JOIN order_lines l ON l.farm_id = o.farm_id AND l.order_id = o.id
    WHERE o.farm_id = :farm AND o.customer_id = :customer AND o.status = 'confirmed'
      AND l.product_id = :product AND (CAST(:order AS uuid) IS NULL OR o.id = :order)
    ORDER BY o.order_date DESC, o.id DESC, l.position LIMIT 1
"""
_CREDITED = """
    SELECT coalesce(sum(amount_minor), 0) FROM payments
    WHERE farm_id = :farm AND customer_id = :customer AND order_id = :order
      AND kind = 'credit_note' AND status = 'recorded'
"""


class CreditFields(posting.Entry):
    amount: PositiveAmount | None = Field(None, description="In the farm's currency.")
    lines: pricing.NewLines | None = Field(
        None, description="In place of an amount: goods, at the price the customer last paid."
    )
    order: Ref | None = Field(
        None, validation_alias="order_id", description="The order it concerns: id or reference."
    )
    reason: Text | None = Field(None, description="Why. Kept for people to read.")


class NewCreditNote(CreditFields):
    @model_validator(mode="after")
    def _one_value(self) -> Self:
        if (self.amount is None) == (self.lines is None):
            raise ValueError("give either an amount or lines")
        return self


@writes("credit_note.create")
async def issue(tx: Tx, customer: Ref | None, data: NewCreditNote) -> posting.Receipt:
    """It settles the named order first, then the others. What is left is credit."""
    tx.require(ADMIN_ONLY, "issue a credit note")
    account, order = await posting.lock_account(tx, customer, data.order)
    order_id = order["id"] if order else None
    amount_minor = tx.minor_units_or_none(data.amount) or await _worth(tx, account, order_id, data)
    entry = await posting.prepare(tx, account, "credit_note", data, amount_minor, None)
    if order:
        await check_within_order(tx, order, amount_minor)
    (note,) = await posting.insert(tx, [replace(entry, order_id=order_id, reason=data.reason)])
    credit = entry.credit()
    matches = ledger.match([credit], [orders.debt_of(order)] if order else [])
    await ledger.apply(tx, matches)
    matches += await ledger.spend(tx, account.customer_id, [credit])
    return posting.receipt(tx, account, note, matches)


async def _worth(
    tx: Tx, account: ledger.Account, order_id: UUID | None, data: NewCreditNote
) -> int:
    worth = sum([await _line_worth(tx, account, order_id, line) for line in data.lines or ()])
    if not worth:
        raise Invalid("nothing_to_credit", "Those goods were free, so there is nothing to credit.")
    return within_range(worth, "The credit")


async def _line_worth(
    tx: Tx, account: ledger.Account, order_id: UUID | None, line: pricing.NewLine
) -> int:
    product = await products.find(tx, line.product)
    bought = await tx.first(
        _LAST_BOUGHT, customer=account.customer_id, product=product["id"], order=order_id
    )
    if bought is None:
        where = " on that order" if order_id else ""
        raise Invalid(
            "not_bought",
            f'{account.name} bought no "{product["name"]}"{where}. '
            "Check the product, or give an amount.",
        )
    # Like a sale, a line with no unit counts in the product's unit.
    ref = line.unit or (product["unit_id"] if bought["unit"] else None)
    unit = await units.find_spoken(tx, ref) if ref else None
    if unit and unit["name"] == bought["unit"]:
        unit = None  # The sale froze its size, which may have changed since.
    returned = pricing.line_of(
        bought, line.quantity, unit, tx.minor_units_or_none(line.unit_price, "unit_price")
    )
    if line.unit_price is None and returned.eggs:
        # Rounded once for the line: rounding each egg up would credit more than was paid.
        return pricing.scaled(bought["price_minor"], returned.eggs, bought["eggs_per_unit"])
    return pricing.total_of([returned])


async def check_within_order(tx: Tx, order: Row, amount_minor: int) -> None:
    credited = await tx.value(_CREDITED, customer=order["customer_id"], order=order["id"])
    if amount_minor > (room := order["total_minor"] - int(credited)):
        raise Invalid(
            "credit_exceeds_order",
            f"At most {tx.money(room)} more can be credited on {order['reference']}. "
            "Check the amount, or name no order.",
        )
