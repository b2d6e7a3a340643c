"""The lists in `words.toml`, and the key under which two spellings count as one."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from cluckwork.core.text import name_key

_SPELLED_OUT = str.maketrans({"#": " no ", "%": " percent ", "œ": "oe", "\u2019": ""})
_WORD = re.compile(r"[^\W_]+|[+<>]")  # The grade A+ is not the grade A.
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def split(text: str) -> list[str]:
    spaced = _CAMEL_CASE.sub(" ", text[:300])
    return _WORD.findall(name_key(spaced).translate(_SPELLED_OUT))


def key(text: str) -> str:
    """`*Invoice #`, `InvoiceNo` and `invoice_no` have one key."""
    return "".join(split(text))


def usual(*lists: str) -> str:
    """The named lists in every language, as `column` takes its headers."""
    return ", ".join(words for name in lists for words in _lists()[name].values())


@cache
def keys(*lists: str) -> frozenset[str]:
    return frozenset(map(key, usual(*lists).split(", ")))


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
