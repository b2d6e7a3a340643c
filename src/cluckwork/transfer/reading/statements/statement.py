"""What the formats have in common. Money out is negative."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

_NO_REFERENCE = {"", "0", "NONREF", "NOTPROVIDED", "NOTAVAILABLE"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    day: date
    amount: Decimal
    currency: str | None = None  # If it states its own.
    bank_id: str | None = None
    reference: str | None = None
    payer: str | None = None
    description: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    account: str | None
    currency: str | None
    entries: list[Entry]
    opening: Decimal | None = None
    closing: Decimal | None = None


def first_given(*references: str | None) -> str | None:
    """Banks fill a field that must be there with a word for nothing."""
    given = (each.strip() for each in references if each)
    return next((each for each in given if each.upper() not in _NO_REFERENCE), None)


def joined(*parts: str | None) -> str | None:
    return " ".join(dict.fromkeys(" ".join(part.split()) for part in parts if part)) or None


def amount_of(text: str | None) -> Decimal:
    amount = Decimal((text or "").strip().replace(",", "."))
    if not amount.is_finite() or abs(amount.adjusted()) > 20:
        raise ValueError("an amount is out of range")
    return amount
