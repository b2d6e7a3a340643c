"""An order as it is about to be stored, whether it is new or a stored one that has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from cluckwork.commerce import amounts, ledger
from cluckwork.commerce.orders import records, views
from cluckwork.commerce.orders.lines import Line, stored_line
from cluckwork.core import clock
from cluckwork.core.transaction import Tx
from cluckwork.db.connection import Row


@dataclass(frozen=True, slots=True)
class Stored:
    account: ledger.Account
    row: Row
    view: records.Order


@dataclass(frozen=True, kw_only=True)
class Unsaved:
    account: ledger.Account  # Locked.
    order_date: date
    status: views.Status
    lines: Sequence[Line] = ()
    due_date: date | None = None  # With none it follows the customer's terms.
    # Whether a person chose the dates, so that confirming keeps them. None: go by the dates above.
    backdated: bool | None = None
    due_date_chosen: bool | None = None
    tax_included: bool = False
    discount_reason: str | None = None
    discount_note: str | None = None
    note: str | None = None
    void_reason: str | None = None
    external_reference: str | None = None
    history: bool = False  # From earlier books, so it takes no eggs and no invoice number.
    opening_minor: int | None = None  # In place of lines: a debt that is no sale.
    allow_expired: bool = False
    stored: Stored | None = None
    id: UUID = field(default_factory=clock.new_id)

    @cached_property
    def totals(self) -> amounts.Totals:
        return amounts.calculate(self.lines, self.tax_included)

    @property
    def total_minor(self) -> int:
        return self.totals.total_minor if self.opening_minor is None else self.opening_minor

    @property
    def was_confirmed(self) -> bool:
        return self.stored is not None and self.stored.row["status"] == "confirmed"

    @property
    def is_new_sale(self) -> bool:
        """Whether storing it is what sells its goods."""
        return self.status == "confirmed" and not (self.was_confirmed or self.history)

    @property
    def chosen_due_date(self) -> date | None:
        return None if self.due_date_chosen is False else self.due_date

    def due(self, tx: Tx) -> date:
        terms = self.account.payment_terms_days
        days = tx.farm.payment_terms_days if terms is None else terms
        return self.due_date or self.order_date + timedelta(days)

    def row(self, tx: Tx) -> dict[str, Any]:
        """Its columns, apart from its numbers. Money is allocated to it after it is stored."""
        return {
            "id": self.id,
            "external_reference": self.external_reference,
            "customer_id": self.account.customer_id,
            "status": self.status,
            "opening": self.opening_minor is not None,
            "order_date": self.order_date,
            "due_date": self.due(tx),
            "backdated": self.order_date < tx.today if self.backdated is None else self.backdated,
            "due_date_chosen": self.chosen_due_date is not None,
            "eggs": sum(line.eggs or 0 for line in self.lines),
            "total_minor": self.total_minor,
            "tax_minor": self.totals.tax_minor,
            "tax_included": self.tax_included,
            "open_minor": self.total_minor if self.status == "confirmed" else 0,
            "discount_reason": self.discount_reason,
            "discount_note": self.discount_note,
            "note": self.note,
            "void_reason": self.void_reason,
        }

    def line_rows(self) -> list[dict[str, Any]]:
        sold_on = self.order_date if self.status == "confirmed" else None
        return [
            {
                "order_id": self.id,
                "position": position,
                "product_id": line.product_id,
                "product": line.product,
                "grade_id": line.grade_id,
                "flock_id": line.flock_id,
                "quantity": line.quantity,
                "unit": line.unit,
                "eggs_per_unit": line.eggs_per_unit,
                "eggs": line.eggs,
                "list_price_minor": line.list_price_minor,
                "unit_price_minor": line.unit_price_minor,
                "tax_rate_id": line.rate and line.rate.id,
                "tax_percent": line.rate and line.rate.percent,
                "net_minor": result.net_minor,
                "tax_minor": result.tax_minor,
                "stated": line.stated is not None,
                "sold_on": sold_on,
            }
            for position, (line, result) in enumerate(
                zip(self.lines, self.totals.lines, strict=True)
            )
        ]


async def reopen(tx: Tx, account: ledger.Account, row: Row) -> Unsaved:
    """A locked order as it stands. Change it with `dataclasses.replace`, then post it."""
    lines = await records.line_rows(tx, [row["id"]])
    return Unsaved(
        id=row["id"],
        account=account,
        order_date=row["order_date"],
        status=row["status"],
        lines=[stored_line(line) for line in lines],
        due_date=row["due_date"],
        backdated=row["backdated"],
        due_date_chosen=row["due_date_chosen"],
        tax_included=row["tax_included"],
        discount_reason=row["discount_reason"],
        discount_note=row["discount_note"],
        note=row["note"],
        external_reference=row["external_reference"],
        opening_minor=row["total_minor"] if row["opening"] else None,
        stored=Stored(account, row, views.view(tx, row, lines)),
    )
