"""One language's `.po` files: bringing them up to date, and finding what is wrong in them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message, pofile

from cluckwork.core.translation import empty_catalog
from tools.translations.extraction import Text, Use

_HEADER = """\
# Translated by a language model, and not reviewed by a native speaker. Corrections are welcome.
# `python -m tools.translations update` adds and removes entries.
msgid ""
msgstr ""
"Language: {language}\\n"
"Plural-Forms: {plurals}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""
# What a translation must carry over: places for values, tags, and signs that formatting reads.
_FIXED = re.compile(r"%\(\w+\)s|%%|\{\{|\}\}|\{[^{}]*\}|<[^<>]*>|[%{}<>\"]")


def update(folder: Path, texts: Mapping[Text, Use]) -> None:
    """A translation follows its text from one file to another."""
    known = {text: entry for text, (_, entry) in _read(folder).items()}
    files: dict[str, Catalog] = defaultdict(lambda: empty_catalog(folder))
    for text, use in texts.items():
        old = known.get(text, Message(text.id))
        entry = files[use.file].add(
            (text.id, text.plural) if text.plural else text.id,
            old.string or None,
            locations=[(source, None) for source in use.sources[:3]],
            user_comments=old.user_comments,
            context=text.context,
        )
        entry.flags = old.flags & {"fuzzy"}
    folder.mkdir(parents=True, exist_ok=True)
    for name, catalog in files.items():
        body = BytesIO()
        pofile.write_po(body, catalog, width=0, omit_header=True, include_lineno=False)
        header = _HEADER.format(language=folder.name, plurals=catalog.plural_forms)
        (folder / f"{name}.po").write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    for path in folder.glob("*.po"):
        if path.stem not in files:
            path.unlink()


def faults(folder: Path, texts: Mapping[Text, Use]) -> Iterator[str]:
    known = _read(folder)
    for text, use in texts.items():
        if text not in known:
            yield f"{folder.name}/{use.file}.po: missing (run `update`): {text.id}"
        elif fault := _fault(text, known[text][1]):
            yield f"{folder.name}/{known[text][0]}: {fault}: {text.id}"
    for text in known.keys() - texts.keys():
        yield f"{folder.name}/{known[text][0]}: no longer used (run `update`): {text.id}"


def _fault(text: Text, entry: Message) -> str | None:
    forms = list(entry.string) if isinstance(entry.string, tuple | list) else [entry.string]
    if not all(forms) or entry.fuzzy:
        return "untranslated"
    one, many = (set(_FIXED.findall(each)) for each in (text.id, text.plural or text.id))
    # A language may need the count where English does without, and may use its own quotes.
    required = [one - {'"'}, *[many - {'"'}] * (len(forms) - 1)]
    for form, needed in zip(forms, required, strict=True):
        if not needed <= set(_FIXED.findall(form or "")) <= one | many:
            return "placeholders differ"
    return None


def _read(folder: Path) -> dict[Text, tuple[str, Message]]:
    found = {}
    for path in sorted(folder.glob("*.po")):
        with path.open("rb") as file:
            for entry in pofile.read_po(file, ignore_obsolete=True, abort_invalid=True):
                if entry.id:
                    one, many = (entry.id, None) if isinstance(entry.id, str) else entry.id
                    found[Text(one, many, entry.context)] = path.name, entry
    return found
