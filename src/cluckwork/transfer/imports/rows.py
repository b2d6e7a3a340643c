"""What the rows of every kind share, and the rules of cells that several kinds have."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from cluckwork.commerce.payments.records import Method
from cluckwork.core.errors import Invalid
from cluckwork.core.inputs import Name, TermsDays
from cluckwork.core.messages import Choice, Joined, msg
from cluckwork.transfer import words
from cluckwork.transfer.reading.columns import Row

VOID = "void"
_TERMS = re.compile(r"(?:net ?)?(\d{1,9})(?:[.,]0+)?(?: ?(?:days?|d[ií]as|jours|tage))?", re.I)
_LARGEST = Decimal(10) ** 30


@dataclass(slots=True)
class BookRow(Row):
    id: str | None = None
    status: str | None = None
    currency: str | None = None

    def never_happened(self) -> bool:
        return self.status == VOID

    def has_money(self) -> bool:
        """Whether the row's currency matters."""
        return not self.never_happened()


def meaning(**lists: str) -> BeforeValidator:
    """Read a word as one of ours, each given with its lists in `words.toml`.

    A word that is not known may mean that the row is no money at all, so it is refused.
    """

    def read(text: str) -> str:
        word = words.key(re.split(r"[\d(]", text)[0] or text)  # As in "Overdue 14 days".
        for ours, names in lists.items():
            if word == words.key(ours) or (names and word in words.keys(*names.split())):
                return ours
        known = Joined(tuple(map(Choice, lists)))
        raise Invalid(
            "bad_cell", msg("is not one of: {known}. Change it, or take the row out.", known=known)
        )

    return BeforeValidator(read)


def _plain(number: Decimal) -> Decimal:
    """Without trailing zeros or an exponent, so that equal numbers make equal keys."""
    if abs(number) >= _LARGEST:
        raise ValueError("is too large")
    return Decimal(f"{number.normalize():f}") + 0


def _days_to_pay(text: str) -> int:
    if words.key(text) in ("cash", "cod", "dueonreceipt", "contado", "comptant", "sofort"):
        return 0
    if terms := _TERMS.fullmatch(text):
        return int(terms[1])
    raise ValueError("is not a number of days, such as 30 or Net 30")


Number = Annotated[Decimal, AfterValidator(_plain)]
Percentage = Annotated[Number, Field(ge=-100, le=100)]
Terms = Annotated[TermsDays, BeforeValidator(_days_to_pay)]
YesOrNo = Annotated[str, meaning(yes="yes", no="no")]
InUse = Annotated[str, meaning(active="is_active", archived="is_archived")]
Word = Annotated[Name, AfterValidator(words.key)]

_METHODS: tuple[Method, ...] = ("cash", "check", "card", "bank_transfer", "mobile_payment")
METHOD_OF: dict[str | None, Method] = {
    word: method for method in _METHODS for word in (words.key(method), *words.keys(method))
}
METHOD_OF["other"] = "other"
