"""Goods that come back: which lines of which orders they are from, and what they are worth."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import ceil
from uuid import UUID

from pydantic import Field

from cluckwork.commerce import amounts, ledger
from cluckwork.commerce.orders.lines import NewLine
from cluckwork.commerce.payments.entries import Goods
from cluckwork.commerce.payments.records import with_figures
from cluckwork.commerce.products import products
from cluckwork.core.errors import Invalid, Refusal
from cluckwork.core.inputs import Quantity
from cluckwork.core.messages import Choice, msg
from cluckwork.core.text import same_unit
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row
from cluckwork.production.units import units

# Latest first. A line's `bought` and `returned` are in eggs, if it is counted in eggs.
_BOUGHT = """
    SELECT l.*, coalesce(l.eggs, l.quantity) AS bought, o.tax_included, r.*
    FROM orders o JOIN order_lines l ON l.farm_id = o.farm_id AND l.order_id = o.id, LATERAL (
        SELECT coalesce(sum(c.quantity), 0) AS returned,
               CAST(coalesce(sum(c.charged_minor), 0) AS bigint) AS returned_minor
        FROM credit_lines c JOIN payments p ON p.farm_id = c.farm_id AND p.id = c.payment_id
        WHERE c.farm_id = :farm AND c.order_id = l.order_id AND c.order_position = l.position
          AND p.status <> 'voided') r
    WHERE o.farm_id = :farm AND o.status = 'confirmed' AND {}
    ORDER BY o.order_date DESC, o.id DESC, l.position
"""
_ON_ORDER = _BOUGHT.format("o.id = :order AND l.product_id = :product")
_BY_CUSTOMER = _BOUGHT.format(
    "o.customer_id = :customer AND o.order_date <= :day AND l.product_id = :product"
)


class ReturnedLine(NewLine):
    line: Quantity | None = Field(None, description="With `order`: which of its lines, from 1.")


@dataclass(slots=True)
class Return:
    """The goods of one credit note, gathered a line at a time."""

    tx: Tx
    account: ledger.Account
    order_id: UUID | None
    day: date
    restock: bool
    goods: list[Goods]

    async def add(self, line: ReturnedLine) -> None:
        tx = self.tx
        product = await products.find(tx, line.product)
        sold = await tx.all(
            _ON_ORDER if self.order_id else _BY_CUSTOMER,
            order=self.order_id,
            customer=self.account.customer_id,
            day=self.day,
            product=product["id"],
        )
        if line.line:
            sold = [row for row in sold if self.order_id and row["position"] == line.line - 1]
        if not sold:
            raise self._not_bought(product)
        sold = [row for row in sold if (row["eggs"] is None) == (sold[0]["eggs"] is None)]
        size = await _unit_size(tx, line, product, sold)
        wanted = line.quantity * size
        if sold[0]["eggs"] is not None and wanted % 1:
            raise Invalid("invalid_input", msg("Eggs come back whole. Give them in eggs."))
        price_minor = tx.minor_units_or_none(line.unit_price, "unit_price")
        price = None if price_minor is None else Fraction(price_minor, size)
        left = wanted
        for row in sorted(sold, key=lambda row: _price_of(row) != price):
            left -= self.take(row, left, None if price == _price_of(row) else price)
            if not left:
                return
        raise self._too_many(product, wanted - left, in_eggs=sold[0]["eggs"] is not None)

    def take(self, row: Row, wanted: Decimal, price: Fraction | None) -> Decimal:
        """As much as one line still has. With no `price`, at what was charged for it."""
        line = (row["order_id"], row["position"])
        earlier = [each for each in self.goods if (each.order_id, each.order_position) == line]
        before: Decimal = row["returned"] + sum(each.quantity for each in earlier)
        quantity: Decimal = min(wanted, row["bought"] - before)
        if quantity <= 0:
            return Decimal(0)
        # A share of all that has come back, less what that was worth, so that no rounding adds up.
        share = _share(row, before + quantity)
        worth_before = row["returned_minor"] + sum(each.charged_minor for each in earlier)
        charged_minor = max(0, share.total_minor - worth_before)
        rate = None
        if row["tax_percent"] is not None:
            rate = amounts.Rate(row["tax_rate_id"], row["tax_percent"])
        amount_minor, tax_minor = charged_minor, share.tax_minor - _share(row, before).tax_minor
        if price is not None:
            charge = amounts.Charge(1, amounts.extended(quantity, price), rate)
            priced = amounts.calculate([charge], row["tax_included"])
            amount_minor, tax_minor = priced.total_minor, priced.tax_minor
        self.goods.append(
            Goods(
                order_id=row["order_id"],
                order_position=row["position"],
                grade_id=row["grade_id"],
                quantity=quantity,
                rate=rate,
                charged_minor=charged_minor,
                amount_minor=amount_minor,
                tax_minor=min(tax_minor, amount_minor),
                restocked=self.restock and row["grade_id"] is not None,
            )
        )
        return quantity

    def eggs_to_restock(self) -> dict[UUID, Counter[UUID]]:
        """By order, and then by grade."""
        eggs: dict[UUID, Counter[UUID]] = {}
        for each in self.goods:
            if each.restocked and each.grade_id:
                eggs.setdefault(each.order_id, Counter())[each.grade_id] += int(each.quantity)
        return eggs

    def _not_bought(self, product: Row) -> Refusal:
        names = {"name": self.account.name, "product": product["name"], "day": self.day}
        return Invalid(
            "not_bought",
            msg('{name} bought no "{product}" on that order. Check both.', **names)
            if self.order_id
            else msg('{name} had bought no "{product}" by {day}. Check all three.', **names),
        )

    def _too_many(self, product: Row, room: Decimal, in_eggs: bool) -> Refusal:
        told = msg(
            'Only {room} {unit} of "{product}" were bought and have not come back yet. '
            "Check the quantity and the earlier credit notes.",
            room=f"{room.normalize():f}",
            unit=Choice("eggs" if in_eggs else "units"),
            product=product["name"],
        )
        untold = msg("That is more than was bought and has not come back yet. Check the quantity.")
        return Invalid("return_exceeds_purchase", with_figures(self.tx, told, untold))


def _price_of(row: Row) -> Fraction:
    return Fraction(row["unit_price_minor"]) / (row["eggs_per_unit"] or 1)


def _share(row: Row, quantity: Decimal) -> amounts.Amounts:
    """What part of a line was charged. Its price is rounded up, as when the eggs were sold."""
    part = Fraction(quantity) / Fraction(row["bought"])
    tax_minor = amounts.half_up(row["tax_minor"] * part)
    if row["tax_included"]:
        total_minor = ceil((row["net_minor"] + row["tax_minor"]) * part)
        return amounts.Amounts(total_minor - tax_minor, tax_minor)
    return amounts.Amounts(ceil(row["net_minor"] * part), tax_minor)


async def _unit_size(tx: Tx, line: ReturnedLine, product: Row, sold: Sequence[Row]) -> int:
    """The eggs in the line's unit. One that they were sold in keeps the size that it had then."""
    if sold[0]["eggs"] is None:
        own = sold[0]["unit"]
        if line.unit and not (own and same_unit(own, str(line.unit))):
            raise Invalid(
                "no_unit",
                msg(
                    '"{product}" was not sold in that unit. Give the quantity as the order does.',
                    product=product["name"],
                ),
            )
        return 1
    # Like a sale, a line with no unit counts in the product's unit.
    ref = line.unit or product["unit_id"] or sold[0]["unit"]
    sizes: dict[object, int] = {row["unit"]: row["eggs_per_unit"] for row in reversed(sold)}
    if ref in sizes:
        return sizes[ref]
    unit = await units.find_spoken(tx, ref)
    return sizes.get(unit["name"]) or int(unit["eggs"])
