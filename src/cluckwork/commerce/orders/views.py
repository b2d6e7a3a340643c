"""What an order looks like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from cluckwork.commerce import walk_in
from cluckwork.commerce.amounts import NOTHING, Amounts, Number
from cluckwork.commerce.orders.lines import EXTRAS, NO_PRODUCT, plain
from cluckwork.core.access import SALES_ACCESS
from cluckwork.core.inputs import AnyCase
from cluckwork.core.money import Money
from cluckwork.core.stored import Formerly
from cluckwork.core.transaction import Tx
from cluckwork.core.values import Id
from cluckwork.db.connection import Row

Status = Annotated[Literal["draft", "confirmed", "cancelled", "voided"], AnyCase]
DiscountReason = Annotated[
    Literal["volume", "damaged_stock", "long_standing_customer", "manager_approved", "other"],
    AnyCase,
]
Fields = Row | Mapping[str, Any]


@dataclass(slots=True, kw_only=True)
class OrderLine:
    product_id: Id | None
    product: str
    grade_id: Id | None
    flock_id: Id | None  # That the birds sold came out of.
    quantity: int | float
    unit: str | None
    eggs: int | None
    list_price: Money | None
    unit_price: Money
    total: Money  # With its tax only where the order's prices include tax.
    tax_percent: float | None
    description: str | None = None  # An imported line's own words, which no model is shown.


@dataclass(slots=True)
class TaxAtRate:
    percent: float | None  # Null for tax that an imported invoice gave no rate for.
    net: Money
    tax: Money


@dataclass(slots=True, kw_only=True)
class Order:
    id: Id
    reference: str
    invoice_number: str | None
    external_reference: str | None
    customer_id: Id | None  # Null for a walk-in sale.
    customer: str | None
    order_date: date
    due_date: date
    status: Status
    opening_balance: bool  # A debt brought in from earlier books, which is no sale.
    subtotal: Annotated[Money, Formerly(lambda order: order["total"])]
    tax: Money | None  # Null on a farm with no tax rates.
    total: Money
    outstanding: Money | None  # Null unless it is confirmed and the caller has the money tier.
    prices_include_tax: bool
    tax_by_rate: list[TaxAtRate]
    discount_reason: DiscountReason | None
    discount_note: str | None
    note: str | None
    void_reason: str | None
    version: int
    lines: list[OrderLine]

    @property
    def number(self) -> str:
        """The one that the customer knows it by."""
        return self.invoice_number or self.external_reference or self.reference


def view(tx: Tx, row: Fields, lines: Sequence[Fields]) -> Order:
    shows_debt = row["status"] == "confirmed" and tx.may(SALES_ACCESS)
    named = row["customer_id"] != walk_in.ID
    total_minor, tax_minor, included = row["total_minor"], row["tax_minor"], row["tax_included"]
    shows_tax = bool(tax_minor or row["farm_has_rates"])
    return Order(
        id=row["id"],
        reference=row["reference"],
        invoice_number=row["invoice_number"],
        external_reference=row["external_reference"],
        customer_id=row["customer_id"] if named else None,
        customer=row["customer"] if named else None,
        order_date=row["order_date"],
        due_date=row["due_date"],
        status=row["status"],
        opening_balance=row["opening"],
        subtotal=tx.money(total_minor - tax_minor),
        tax=tx.money(tax_minor) if shows_tax else None,
        total=tx.money(total_minor),
        outstanding=tx.money(row["open_minor"]) if shows_debt else None,
        prices_include_tax=included and shows_tax,
        tax_by_rate=_by_rate(tx, lines) if shows_tax else [],
        discount_reason=row["discount_reason"],
        discount_note=row["discount_note"],
        note=row["note"],
        void_reason=row["void_reason"],
        version=row["version"],
        lines=[_line(tx, line, included) for line in lines],
    )


def _line(tx: Tx, row: Fields, tax_included: bool) -> OrderLine:
    percent = row["tax_percent"]
    typed = row["product_id"] is None and row["product"] not in (NO_PRODUCT, *EXTRAS)
    return OrderLine(
        product_id=row["product_id"],
        product=NO_PRODUCT if typed else row["product"],
        description=row["product"] if typed else None,
        grade_id=row["grade_id"],
        flock_id=row["flock_id"],
        quantity=plain(row["quantity"]),
        unit=row["unit"],
        eggs=row["eggs"],
        list_price=tx.money_or_none(row["list_price_minor"]),
        unit_price=_unit_price(tx, row["unit_price_minor"]),
        total=tx.money(row["net_minor"] + (row["tax_minor"] if tax_included else 0)),
        tax_percent=None if percent is None else float(percent),
    )


def _unit_price(tx: Tx, minor: Number) -> Money:
    """An imported price may be finer than the currency's smallest coin."""
    whole = int(minor)
    if whole == minor:
        return tx.money(whole)
    currency = tx.farm.currency
    return Money(f"{Decimal(minor).scaleb(-currency.digits).normalize():f}", currency.code)


def _by_rate(tx: Tx, lines: Sequence[Fields]) -> list[TaxAtRate]:
    sums: dict[Decimal | None, Amounts] = {}
    for line in lines:
        if (percent := line["tax_percent"]) is not None or line["tax_minor"]:
            amounts = Amounts(line["net_minor"], line["tax_minor"])
            sums[percent] = sums.get(percent, NOTHING) + amounts
    return [
        TaxAtRate(
            None if percent is None else float(percent),
            tx.money(each.net_minor),
            tx.money(each.tax_minor),
        )
        for percent, each in sums.items()
    ]
