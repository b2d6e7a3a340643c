"""The one shape of every document. Its page and its PDF are both drawn from this."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, TypeAlias
from uuid import UUID

from cluckwork.commerce.customers import Customer
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Dates
from cluckwork.core.messages import Message, msg
from cluckwork.core.money import Money

MAX_ROWS = 2000  # In one table.

Kind = Literal[
    "invoice", "credit_note", "receipt", "statement", "reminder", "delivery_note", "inspection"
]
Value: TypeAlias = Message | Money | date | int | Decimal | str | None


@dataclass(frozen=True, slots=True)
class Subject:
    """What a document is about: an order, a payment or a customer, and perhaps a period."""

    id: UUID | None = None
    dates: Dates = Dates()  # noqa: RUF009


@dataclass(frozen=True, slots=True)
class Fact:
    """One with no value is left out."""

    label: Message
    value: Value
    strong: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    heading: Message
    holds: Literal["text", "short", "figure"] = "text"  # Only text is wrapped.


@dataclass(frozen=True, kw_only=True)
class Table:
    """A column that is empty in every row is left out."""

    heading: Message | None = None
    columns: Sequence[Column] = ()
    rows: Sequence[Sequence[Value]] = ()
    empty: Message | None = None  # Said in place of no rows.
    totals: Sequence[Fact] = ()

    def __post_init__(self) -> None:
        if len(self.rows) > MAX_ROWS:
            raise Invalid(
                "document_too_long",
                msg(
                    "This document would list over {most} rows. Ask for a shorter period.",
                    most=MAX_ROWS,
                ),
            )


@dataclass(frozen=True, kw_only=True)
class Document:
    kind: Kind
    title: Message
    number: str | None = None  # The one that the customer knows.
    # The same, unless that one was typed in another program. Only this one may reach a model.
    own_number: str | None = None
    date_from: date | None = None
    day: date  # Of the record, or the last of the period.
    customer: Customer | None = None
    stamp: Message | None = None  # Why it no longer stands. Such a one cannot be shared.
    facts: Sequence[Fact]
    opening: Message | None = None
    tables: Sequence[Table]
    remarks: Sequence[Message] = ()
    signatures: Sequence[Message] = ()
    asks_for_payment: bool = False
    covering: Message  # What to say when sending it: figures, dates and our own numbers only.
