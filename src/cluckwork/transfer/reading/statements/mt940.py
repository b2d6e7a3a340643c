"""SWIFT's MT940."""

import io
from datetime import date
from decimal import Decimal
from typing import Any

from cluckwork.transfer.reading.statements.statement import Entry, Statement, first_given, joined
from cluckwork.transfer.reading.text import encoding_of

_TEXTS = ("posting_text", "purpose", "additional_purpose", "transaction_details", "extra_details")


def read(data: bytes) -> list[Statement]:
    import mt940

    # A stream, since the library would take text for a file's name. Old DOS code pages are
    # still about, and spoil only an accent.
    text = io.StringIO(data.decode(encoding_of(data), "replace"))
    found = mt940.parse_statements(text, options=mt940.Options.all())
    return [_statement(each) for each in found]


def _balance(facts: dict[str, Any], end: str) -> Decimal | None:
    names = (f"{stage}{end}_balance" for stage in ("final_", "intermediate_", ""))
    return next((facts[name].amount.amount for name in names if name in facts), None)


def _statement(found: Any) -> Statement:
    opening, closing = _balance(found.data, "opening"), _balance(found.data, "closing")
    if opening is not None and closing is None:
        raise ValueError("it is cut short")
    return Statement(
        account=found.data.get("account_identification"),
        currency=found.currency,
        opening=opening,
        closing=closing,
        entries=[_entry(each.data) for each in found],
    )


def _entry(facts: dict[str, Any]) -> Entry:
    day = facts.get("entry_date") or facts["date"]
    return Entry(
        day=date(day.year, day.month, day.day),
        amount=facts["amount"].amount,
        bank_id=first_given(facts.get("bank_reference")),
        reference=first_given(facts.get("end_to_end_reference"), facts.get("customer_reference")),
        payer=joined(facts.get("applicant_name")),
        description=joined(*(facts.get(name) for name in _TEXTS)),
    )
