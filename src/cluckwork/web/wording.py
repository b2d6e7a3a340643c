"""Messages and refusals, worded for a person at a form."""

from datetime import date, datetime
from decimal import Decimal

from cluckwork.core.context import Farm
from cluckwork.core.errors import Refusal
from cluckwork.core.messages import FieldName, Message, Remedy, msg
from cluckwork.core.money import Money
from cluckwork.core.translation import Translated
from cluckwork.web import formats, language

# These are about versions, keys and cursors, which a page handles out of its reader's sight.
_BY_CODE = {
    "stale_version": msg(
        "Someone changed this while you had it open. "
        "Open it again to see their change, then repeat yours."
    ),
    "idempotency_key_reused": msg(
        "This form was already sent with other values, and that was saved. "
        "Send it again only if you want this as well."
    ),
    "invalid_cursor": msg("This link belongs to other filters. Search again."),
}


class PageWording(Translated):
    """The reader's language, the farm's formats, and controls instead of arguments."""

    def __init__(self, farm: Farm | None) -> None:
        super().__init__(language.current.get())
        self._farm = farm

    def value(self, value: object) -> str:
        match value:
            case FieldName():
                return self._field(value)
            case Money() if self._farm:
                return formats.money(self._farm, value)
            case datetime() if self._farm:
                return formats.moment(self._farm, value)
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

    def _field(self, path: str) -> str:
        """`lines.0.quantity` is "line 1, quantity"."""
        parts: list[str] = []
        for name in path.split("."):
            if name.isdecimal() and parts:
                parts[-1] = self.say(msg("line {number}", number=int(name) + 1))
            else:
                parts.append(self.word(name.removesuffix("_id")))
        return ", ".join(parts)


def words(name: str) -> str:
    return PageWording(None).word(name)


def worded(farm: Farm | None, text: object) -> str:
    return PageWording(farm).value(text)


def counted(farm: Farm, count: int, noun: str) -> str:
    """For a noun whose English plural adds an s. The catalogue is read from the calls."""
    return worded(farm, Message(f"{{count}} {noun}", {"count": count}, f"{{count}} {noun}s"))


def explained(farm: Farm | None, refusal: Refusal) -> str:
    wording = PageWording(farm)
    own = _BY_CODE.get(refusal.code)
    return sentence_case(wording.say(own) if own else refusal.worded(wording))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
