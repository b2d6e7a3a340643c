"""Reading names and codes out of what a bank wrote."""

import re

from cluckwork.core.text import name_key
from cluckwork.db.connection import Row

SHORTEST_CODE = 4
MAX_WORDS = 40
_MAX_PARTY_KEY = 200

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\W_]+(?:[-/][^\W_]+)*")
_MONTH = re.compile(
    r"(jan|feb)(r?uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|(oct|nov|dec)(ober|ember)?"
)
_LEGAL_FORMS = {"the", "and", "ltd", "limited", "llc", "inc", "co", "plc", "gmbh", "bv", "sa"}


def of_line(line: Row) -> str:
    return " ".join(filter(None, (line["reference"], line["payer"], line["description"])))


def words(text: str) -> list[str]:
    """A bank drops accents and apostrophes, and shouts."""
    return [w for part in text.split() for w in _WORD.findall(name_key(part).replace("'", ""))]


def key(text: str | None) -> str:
    return "".join(words(text or ""))


def is_code(text: str) -> bool:
    return len(text) >= SHORTEST_CODE and any(map(str.isdecimal, text))


def tokens(text: str) -> set[str]:
    """What may be a receipt's code or an invoice's number, as it is written."""
    whole = _TOKEN.findall(text)
    found = {*whole, *(part for each in whole for part in each.split("/")), *_WORD.findall(text)}
    return set(filter(is_code, found))


def codes(line: Row) -> set[str]:
    """The keys by which a record's reference may appear in the line."""
    return {key(line["reference"]), *map(key, tokens(of_line(line)))} - {""}


def party_key(payer: str | None, description: str | None) -> str:
    """Without the numbers and months, which change while the payer stays."""
    steady = (
        w for w in words(payer or description or "") if w.isalpha() and not _MONTH.fullmatch(w)
    )
    return " ".join(steady)[:_MAX_PARTY_KEY]


def name_words(name: str) -> set[str]:
    return set(words(name)) - _LEGAL_FORMS
