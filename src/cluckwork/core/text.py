"""Cleaning what people type, and the key under which two names count as the same."""

import re
import unicodedata

from cluckwork.core.messages import msg

MAX_NAME_LENGTH = 200
MAX_TEXT_LENGTH = 2000
_SHORTEST_WITH_A_TYPO = 6
_MAX_KEY_LENGTH = 600  # At four bytes each, this still fits an index entry.

# Controls, direction overrides, zero-width spaces and tag characters can hide text from a
# person while a model still reads it. The joiners U+200C and U+200D stay: scripts need them.
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark changes the word.
_UNACCENTED = dict.fromkeys(range(0x300, 0x370), "") | {
    ord(letter): plain
    for letter, plain in zip("\xf8\u0142\u0111\u0131\u2019", "oldi'", strict=True)
}


def clean_text(text: str) -> str:
    if _SURROGATE.search(text):
        raise ValueError("is not valid Unicode")
    return unicodedata.normalize("NFC", _HIDDEN.sub("", text)).strip()


def clean_name(text: str) -> str:
    name = " ".join(clean_text(text).split())
    if not name:
        raise ValueError("must not be blank")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(msg("must be at most {most} characters", most=MAX_NAME_LENGTH))
    return name


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold().translate(_UNACCENTED)[:_MAX_KEY_LENGTH]


def singulars(word: str) -> list[str]:
    """The keys that a unit's name may stand for, itself first: people say "trays" and "boxes"."""
    key = name_key(word)
    return list(dict.fromkeys([key, key.removesuffix("s"), key.removesuffix("es")]))


def same_unit(one: str, other: str) -> bool:
    return name_key(one) in singulars(other) or name_key(other) in singulars(one)


def containing(fragment: str) -> str:
    """The LIKE pattern for keys that hold this text."""
    return "%" + re.sub(r"([\\%_])", r"\\\1", name_key(fragment)) + "%"


def nearly_same(key: str, other: str) -> bool:
    """Whether two name keys differ only in punctuation, a leading "the", word order or one typo.

    "House 1" and "House 2" are different on purpose, as are "Shed A" and "Shed B", or Ann and Anna.
    """
    from rapidfuzz.distance import OSA  # Loaded on first use: it is 3 MB of each command.

    ours, theirs = (
        re.findall(r"\d+|[^\W\d_]+", each.replace("'", "").removeprefix("the "))
        for each in (key, other)
    )
    if not ours or not theirs:
        return key == other
    if sorted(ours) == sorted(theirs) or "".join(ours) == "".join(theirs):
        return True
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    ((one, another),) = differing
    long_enough = min(len(one), len(another)) >= 3 and len("".join(ours)) >= _SHORTEST_WITH_A_TYPO
    return long_enough and one.isalpha() and OSA.distance(one, another) == 1
