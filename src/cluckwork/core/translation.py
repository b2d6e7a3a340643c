"""Messages in a reader's language, from the gettext catalogues in `cluckwork/locales`.

    Translated("es").say(msg("Thank you, {name}.", name=name))

The catalogues are read as they are written, so there is nothing to compile.
"""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

from babel.messages import Catalog, mofile, pofile

from cluckwork.core.inputs import AnyCase
from cluckwork.core.messages import Choice, FieldName, Message, Wording, msg

Language = Annotated[Literal["en", "es"], AnyCase]
SOURCE_LANGUAGE = "en"
LANGUAGES = {"en": "English", "es": "Español"}  # Each as its own readers write it.
CATALOGUES = Path(__file__).parents[1] / "locales"
WORD = "word"  # The gettext context of a status, a choice or a field's name.

_DEFINED_WORDS: dict[str, Message] = {}


def define_words(**names: Message) -> None:
    """Say what a field, status or choice is called, where its own name would not do."""
    _DEFINED_WORDS.update(names)


def english_for(name: str) -> str | None:
    """What the catalogue files a name under, or None if `define_words` gave it a message."""
    return None if name in _DEFINED_WORDS else name.replace("_", " ")


def best_language(wanted: Iterable[str]) -> str:
    """The first that we have among tags such as `es-MX` or `en_US`."""
    languages = (tag.strip().replace("_", "-").partition("-")[0].lower() for tag in wanted)
    return next((each for each in languages if each in LANGUAGES), SOURCE_LANGUAGE)


@cache
def catalogue(language: str) -> NullTranslations:
    """Anything that it lacks stays in English."""
    if language == SOURCE_LANGUAGE or language not in LANGUAGES:
        return NullTranslations()
    merged = empty_catalog(CATALOGUES / language)
    for path in sorted((CATALOGUES / language).glob("*.po")):
        with path.open("rb") as file:
            for entry in pofile.read_po(file, ignore_obsolete=True):
                if entry.id and entry.string and all(entry.string):
                    merged[entry.id] = entry
    compiled = BytesIO()
    mofile.write_mo(compiled, merged, use_fuzzy=False)
    compiled.seek(0)
    return GNUTranslations(compiled)


def empty_catalog(folder: Path) -> Catalog:
    """With the plural forms that a language's `words.po` states, or else with Babel's."""
    catalog = Catalog(folder.name, fuzzy=False)
    if (folder / "words.po").exists():
        with (folder / "words.po").open("rb") as file:
            catalog.mime_headers = [("Plural-Forms", pofile.read_po(file).plural_forms)]
    return catalog


class Translated(Wording):
    """Extend `value` to write money, numbers and dates for the reader too."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.catalogue = catalogue(language)

    def template(self, message: Message) -> str:
        if message.plural is None:
            return self.catalogue.gettext(message.template)
        count = message.params["count"]
        whole = abs(count) if isinstance(count, int) else 1 if count == 1 else 2
        return self.catalogue.ngettext(message.template, message.plural, whole)

    def value(self, value: object) -> str:
        return self.word(value) if isinstance(value, Choice | FieldName) else super().value(value)

    def word(self, name: str) -> str:
        """A status, a choice or a field's name."""
        english = english_for(name)
        if english is None:
            return self.say(_DEFINED_WORDS[name])
        return self.catalogue.pgettext(WORD, english)


define_words(
    sales_order=msg("order"),
    connection=msg("connected app"),
    date_from=msg("first day"),
    date_to=msg("last day"),
    payment_terms_days=msg("days to pay"),
    initial_count=msg("birds placed"),
    hen_day_rate=msg("laying rate"),
    long_standing_customer=msg("long-standing customer"),
    opening=msg("opening stock"),
)
