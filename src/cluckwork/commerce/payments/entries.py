"""Money that is about to be posted, or has been read back in order to be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from uuid import UUID

from cluckwork.commerce import amounts, ledger
from cluckwork.commerce.payments.records import Kind, Method
from cluckwork.core import clock
from cluckwork.core.errors import Refusal
from cluckwork.core.inputs import Ref
from cluckwork.db.connection import Row


@dataclass(frozen=True, slots=True, kw_only=True)
class Goods:
    """What a credit note takes back from one line of an order."""

    order_id: UUID
    order_position: int
    grade_id: UUID | None
    quantity: Decimal  # In eggs, if the line is counted in eggs.
    rate: amounts.Rate | None
    charged_minor: int
    amount_minor: int
    tax_minor: int
    restocked: bool


@dataclass(slots=True, kw_only=True)
class Unsaved:
    """An entry for a locked account."""

    account: ledger.Account
    kind: Kind
    payment_date: date
    amount_minor: int
    method: Method | None = None
    order_id: UUID | None = None
    keep_surplus: bool = False  # What its order cannot take goes to the customer's account.
    money_account: Ref | None = None
    reference: str | None = None
    note: str | None = None
    reason: str | None = None
    assumed: bool = False
    returned_on: date | None = None
    number: str | None = None
    goods: Sequence[Goods] = ()
    tax_minor: int = 0  # A credit note's. Posting works it out, unless another program stated it.
    id: UUID = field(default_factory=clock.new_id)

    @property
    def status(self) -> str:
        return "returned" if self.returned_on else "recorded"

    @property
    def order_ids(self) -> list[UUID]:
        """The order that it names, or else those that its goods came from."""
        return [self.order_id] if self.order_id else [each.order_id for each in self.goods]

    @classmethod
    def of(cls, account: ledger.Account, row: Row) -> "Unsaved":
        stored = {name: row[name] for name in STORED}
        return cls(account=account, **stored)


# The fields that are columns of the same name.
STORED = (
    *("id", "kind", "payment_date", "returned_on", "amount_minor", "tax_minor", "method"),
    *("order_id", "number", "assumed", "reference", "note", "reason"),
)

Refuse = Callable[[Unsaved, Refusal], None]


def raise_refusal(entry: Unsaved, refusal: Refusal) -> None:
    raise refusal
