"""The services speak to programs. Here their names and advice are put for a person at a form."""

import re
from datetime import date
from decimal import Decimal

from cluckwork.core.context import Farm
from cluckwork.core.errors import Refusal
from cluckwork.core.messages import Choice, FieldName, Remedy, Wording, msg
from cluckwork.core.money import Money
from cluckwork.web import formats

_WORDS = {
    "sales_order": "order",
    "connection": "connected app",
    "read_only": "read only",
    "date_from": "first day",
    "date_to": "last day",
    "payment_terms_days": "days to pay",
    "initial_count": "birds placed",
    "hen_day_rate": "laying rate",
    "long_standing_customer": "long-standing customer",
    "opening": "opening stock",
}
_BY_CODE = {
    "stale_version": "Someone changed this while you had it open. "
    "Open it again to see their change, then repeat yours.",
    "idempotency_key_reused": "This form was already sent with other values, and that was saved. "
    "Send it again only if you want this as well.",
    "invalid_cursor": "This link belongs to other filters. Search again.",
}
_ADVICE = {
    "Ask which is meant, then use its id.": "Choose one below.",
    "Set `confirm` to true.": "Confirm the sale, or choose “Not paid yet”.",
    "set keep_surplus_as_credit": "tick “Keep any extra as credit”",
    "set keep_payments_as_credit": "tick “Keep its payments as credit”",
    "repeat with mode `add`": "choose “Add to it” below",
    "repeat with mode `replace`": "choose “Replace the draft” below",
    "Leave `unit` out.": "Leave the unit as it is.",
    "Field required": "fill this in",
    "List should have at least 1 item after validation, not 0": "give at least one",
    "Input should be": "must be",
}
# What the farm typed is in double quotes, and stays as it is.
_FIELD_NAME = re.compile(r'"[^"]*"|`?\b([a-z]+(?:_[a-z]+)+)\b`?|`(\w+)`')
_LINE = re.compile(r"\b(line|grade)s\.(\d+)\.")


def words(name: str) -> str:
    return _WORDS.get(name) or name.replace("_", " ")


def plain(farm: Farm, message: str) -> str:
    code = farm.currency.code
    amounts = rf"(?<![\w.,-])-?[0-9]{{1,20}}(\.[0-9]{{1,4}})? {code}\b"
    message = re.sub(amounts, lambda found: formats.money(farm, Money(*found[0].split())), message)
    for advice, replacement in _ADVICE.items():
        message = message.replace(advice, replacement)
    message = _LINE.sub(lambda found: f"{found[1]} {int(found[2]) + 1}, ", message)
    return _FIELD_NAME.sub(_in_words, message)


class PageWording(Wording):
    """For a person at a form: the farm's own formats, and controls instead of arguments."""

    def __init__(self, farm: Farm | None) -> None:
        self._farm = farm

    def value(self, value: object) -> str:
        match value:
            case FieldName():
                numbered = _LINE.sub(lambda found: f"{found[1]} {int(found[2]) + 1}, ", value)
                return words(numbered.removesuffix("_id"))
            case Choice():
                return words(value)
            case Money() if self._farm:
                return formats.money(self._farm, value)
            case date() if self._farm:
                return formats.day(self._farm, value)
            case int() | Decimal() if self._farm:
                return formats.number(self._farm, value)
        return super().value(value)

    def remedy(self, remedy: Remedy) -> str:
        parts = {"purpose": remedy.purpose, "control": remedy.control or FieldName(remedy.field)}
        if remedy.value is None:
            return self.say(msg("{purpose}, tick “{control}”.", **parts))
        return self.say(msg("{purpose}, choose “{control}”.", **parts))


def worded(farm: Farm | None, text: object) -> str:
    return PageWording(farm).value(text)


def explained(farm: Farm | None, refusal: Refusal) -> str:
    if refusal.code in _BY_CODE:
        return _BY_CODE[refusal.code]
    message = refusal.worded(PageWording(farm))
    if isinstance(refusal.text, str) and farm:
        message = plain(farm, message)
    return message[0].upper() + message[1:]


def _in_words(found: re.Match[str]) -> str:
    name = found[1] or found[2]
    return words(name.removesuffix("_id")) if name else found[0]
