"""Finding text in a template that would stay in English for every reader."""

import re
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser

from jinja2 import nodes

from cluckwork.web import assets
from cluckwork.web.rendering import templates
from tools.translations.words import strings_in

_TRANSLATING = {"_", "gettext", "ngettext", "pgettext"}
_READ_ALOUD = {"alt", "aria-label", "placeholder", "title"}
_SAME_IN_ANY_LANGUAGE = {"Cluckwork", "CSV", "PDF", "Excel", "OFX", "Beancount", "WhatsApp"}
_WORD = re.compile(r"[^\W\d_]{2,}")


def texts_in(source: str) -> list[str]:
    template, reader = templates.parse(source), _Reader()
    reader.feed("".join(_as_html(template)))
    reader.close()
    found = [*reader.texts, *filter(_is_prose, _literals(template))]
    tidy = (" ".join(text.split()) for text in found)
    return list(dict.fromkeys(text for text in tidy if _has_words(text)))


def _as_html(node: nodes.Node) -> Iterator[str]:
    """All that the template could print of itself, every branch in turn, without the values."""
    if not isinstance(node, nodes.Output):
        yield from (text for child in node.iter_child_nodes() for text in _as_html(child))
        return
    for part in node.nodes:
        is_data = isinstance(part, nodes.TemplateData)
        yield part.data if is_data else f" {' '.join(strings_in(part))} "


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._verbatim = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._verbatim = tag in ("code", "pre", "script", "style")
        self.texts += [value for name, value in attrs if value and name in _READ_ALOUD]

    def handle_endtag(self, tag: str) -> None:
        self._verbatim = False

    def handle_data(self, data: str) -> None:
        if not self._verbatim:
            self.texts.append(data)


def _literals(node: nodes.Node) -> Iterator[str]:
    """Those handed to macros and filters, such as a field's label."""
    children = list(node.iter_child_nodes())
    if isinstance(node, nodes.Call) and getattr(node.node, "name", "") in _TRANSLATING:
        children = list(node.kwargs)
    elif isinstance(node, nodes.Const) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, nodes.Filter) and node.name == "counted":
        children = [node.node] if node.node else []
    yield from (text for child in children for text in _literals(child))


def _is_prose(literal: str) -> bool:
    """A lone word in lower case is taken for a name, and several for CSS classes if they are."""
    parts = literal.split()
    several = len(parts) > 1 and not set(parts) <= _css_classes()
    return bool(re.match(r"\W*[A-Z][a-z]", literal)) or several


def _has_words(text: str) -> bool:
    prose = (part for part in text.split() if not re.search(r"[/=\d]", part))  # Not an address.
    return bool(set(_WORD.findall(" ".join(prose))) - _SAME_IN_ANY_LANGUAGE)


@cache
def _css_classes() -> set[str]:
    sheets = "".join(path.read_text("utf-8") for path in assets.FOLDER.glob("*.css"))
    return set(re.findall(r"\.([a-z][\w-]*)", sheets))
