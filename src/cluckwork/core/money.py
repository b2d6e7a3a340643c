"""Exact money: minor units inside, decimal text at the currency's precision outside."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

import iso4217
from pydantic import AfterValidator, PlainSerializer, PlainValidator, WithJsonSchema

from cluckwork.core.errors import Invalid
from cluckwork.core.messages import FieldName, msg

MAX_MINOR = 2**63 - 1
_PLAIN_NUMBER = re.compile(r"[0-9]{1,30}(\.[0-9]{1,30})?")


@dataclass(frozen=True, slots=True)
class Money:
    amount: str
    currency: str

    def __str__(self) -> str:
        return f"{self.amount} {self.currency}"


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    digits: int

    @classmethod
    def of(cls, code: str) -> "Currency":
        try:
            currency = iso4217.Currency(code.strip().upper())
        except ValueError:
            raise Invalid("unknown_currency", msg("Give an ISO 4217 code, such as USD.")) from None
        if currency.exponent is None:
            raise Invalid(
                "unknown_currency", msg("{code} has no defined precision.", code=currency.code)
            )
        return cls(currency.code, currency.exponent)

    def money(self, minor: int | Decimal) -> Money:
        """Also takes the Decimal that Postgres returns for a sum of minor units."""
        return _money(minor, self.code, self.digits)

    def money_or_none(self, minor: int | None) -> Money | None:
        return None if minor is None else _money(minor, self.code, self.digits)

    def minor_units(self, amount: Decimal, field: str = "amount") -> int:
        numerator, denominator = amount.as_integer_ratio()
        minor, excess = divmod(numerator * 10**self.digits, denominator)
        if excess:
            raise Invalid(
                "too_precise",
                msg(
                    "{field}: {code} has {digits} decimal places, and {amount} has more. "
                    "Amounts are never rounded.",
                    field=FieldName(field),
                    code=self.code,
                    digits=self.digits,
                    amount=amount,
                ),
            )
        return within_range(minor, field)


# Prices and totals repeat, and a page of orders shows hundreds of them.
@lru_cache(maxsize=8192)
def _money(minor: int | Decimal, code: str, digits: int) -> Money:
    text = str(abs(int(minor))).zfill(digits + 1)
    if digits:
        text = f"{text[:-digits]}.{text[-digits:]}"
    return Money(f"-{text}" if minor < 0 else text, code)


def within_range(minor: int, field: str) -> int:
    if minor > MAX_MINOR:
        raise Invalid(
            "amount_too_large",
            msg("{field} is too large to store. Check the figures.", field=FieldName(field)),
        )
    return minor


def _plain_number(value: Any) -> Decimal:
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 30:
        value = f"{value:f}"
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    if not _PLAIN_NUMBER.fullmatch(text):
        raise ValueError(
            'must be a plain number of zero or more such as "1500.50", '
            "with no sign, symbol or thousands separator"
        )
    # Without trailing zeros, "500" and "500.00" are the same argument to an idempotency key.
    return Decimal(text.rstrip("0").rstrip(".") if "." in text else text)


def _above_zero(amount: Decimal) -> Decimal:
    if not amount:
        raise ValueError("must be above zero")
    return amount


def _percentage(value: Decimal) -> Decimal:
    if value > 100 or value != round(value, 2):
        raise ValueError("must be from 0 to 100, with at most two decimals")
    return value


Amount = Annotated[
    Decimal,
    PlainValidator(_plain_number),
    PlainSerializer(str),
    WithJsonSchema({"type": "string"}),
]
PositiveAmount = Annotated[Amount, AfterValidator(_above_zero)]
Percent = Annotated[Amount, AfterValidator(_percentage)]
