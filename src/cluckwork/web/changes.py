"""What an audit event changed, as lines of text."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic_core import to_jsonable_python

from cluckwork.core.access import SCOPES
from cluckwork.core.context import Farm
from cluckwork.core.messages import msg
from cluckwork.core.money import Money
from cluckwork.web import formats
from cluckwork.web.wording import counted, worded, words

_CHOICES = {"status", "kind", "method", "role", "source", "discount_reason", "weekdays"}
_DATES = ("date", "_on", "date_from", "date_to", "_through", "_due", "skipped")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LEFT_OUT = {"voided", "age_days", "warning", "stocked", "sha256"}


@dataclass(frozen=True, slots=True)
class Change:
    name: str
    field: str
    before: str
    after: str


def changes(farm: Farm, event: Any) -> list[Change]:
    """Takes an event of the trail, or of a record's history."""
    before, after = (to_jsonable_python(side or {}) for side in (event.before, event.after))
    found = [
        Change(
            name,
            words(name),
            _text(farm, name, before.get(name)),
            _text(farm, name, after.get(name)),
        )
        for name in sorted(before | after)
        if name not in _LEFT_OUT
        and not _is_id(name)
        # What a new record merely lacks is no news.
        and (before.get(name) is not None or after.get(name))
    ]
    return [each for each in found if each.before != each.after]


def _is_id(name: str) -> bool:
    return name == "id" or name.endswith("_id")


def _text(farm: Farm, name: str, value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return worded(farm, msg("yes") if value else msg("no"))
        case int():
            return formats.number(farm, value)
        case float() if name == "hen_day_rate":
            return formats.percent(farm, value)
        case list() if name == "flock_ids":
            return counted(farm, len(value), "flock") if value else ""
        case list() if name == "scopes":
            return "; ".join(worded(farm, SCOPES[s].allows) for s in value if s in SCOPES)
        case list():
            return "; ".join(_text(farm, name, each) for each in value)
        case {"amount": str(amount), "currency": currency}:
            return formats.money(farm, Money(amount, currency))
        case {"product": product, "quantity": quantity, "unit_price": price}:
            unit = f" ({value['unit']})" if value.get("unit") else ""
            each = f" \N{MULTIPLICATION SIGN} {_text(farm, '', price)}" if price else ""
            return f"{quantity} {product}{unit}{each}"
        case {"grade": grade, "eggs": eggs}:
            return f"{formats.number(farm, eggs)} {grade}"
        case dict():
            told = {key: _text(farm, key, each) for key, each in value.items() if not _is_id(key)}
            return ", ".join(f"{words(key)} {text}" for key, text in told.items() if text)
        case str() if _ISO_DATE.fullmatch(value) and name.endswith(_DATES):
            return formats.day(farm, date.fromisoformat(value))
    return words(value) if name in _CHOICES else str(value)
