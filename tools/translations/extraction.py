"""Every text that a person can be shown, and the catalogue file that it belongs in."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import nodes
from jinja2.ext import extract_from_ast

import cluckwork
from cluckwork.core.translation import WORD, english_for
from cluckwork.oversight.kinds import KINDS
from cluckwork.web.rendering import templates as environment
from tools.translations import words

SOURCE = Path(cluckwork.__file__).parent
TEMPLATES = SOURCE / "web/templates"
# These speak only to programs, models and the server's operator.
_ENGLISH_ONLY = {"api", "mcp", "cli", "demo", "db", "jobs", "settings.py", "app.py"}


@dataclass(frozen=True)
class Text:
    id: str
    plural: str | None = None
    context: str | None = None


@dataclass
class Use:
    file: str  # Of the catalogue, without `.po`.
    sources: list[str]


def name_of(path: Path) -> str:
    return path.relative_to(SOURCE).as_posix()


def templates() -> list[Path]:
    return sorted(TEMPLATES.rglob("*.html"))


def extract() -> tuple[dict[Text, Use], list[str]]:
    """The texts, and the places where a message is built so that it cannot be read from source."""
    found: dict[Text, Use] = {}
    faults, names = [], words.of_declarations()

    def add(text: Text, file: str, path: Path) -> None:
        sources = found.setdefault(text, Use(file, [])).sources
        if name_of(path) not in sources:
            sources.append(name_of(path))

    for path in sorted(SOURCE.rglob("*.py")):
        if (package := path.relative_to(SOURCE).parts[0]) not in _ENGLISH_ONLY:
            tree = ast.parse(path.read_text("utf-8"))
            names |= words.in_python(tree)
            for line, text in in_python(tree):
                if text:
                    add(text, package, path)
                else:
                    faults.append(f"{name_of(path)}:{line}: a message's text must be a literal")
    for path in templates():
        template = environment.parse(path.read_text("utf-8"))
        names |= words.in_template(template)
        for text in in_template(template):
            add(text, _file_of_template(path), path)
    for english in sorted(filter(None, map(english_for, names))):
        found[Text(english, context=WORD)] = Use("words", [])
    return found, faults


def in_python(tree: ast.AST) -> Iterator[tuple[int, Text | None]]:
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        match words.name_called(call), call.args:
            case "msg", [ast.Constant(str(text))]:
                yield call.lineno, Text(text)
            case "plural_msg", [ast.Constant(str(one)), ast.Constant(str(many)), *_]:
                yield call.lineno, Text(one, many)
            # A form shows a validator's error, which starts in lower case as it follows a label.
            case "ValueError", [ast.Constant(str(text))] if text[:1].islower():
                yield call.lineno, Text(text.replace("{", "{{").replace("}", "}}"))
            case "counted", [*_, ast.Constant(str(noun))]:
                yield call.lineno, _counted(noun)
            case "ValueError", [ast.JoinedStr([ast.Constant(str(text)), *_])] if text[:1].islower():
                yield call.lineno, None
            case "msg" | "plural_msg", _:
                yield call.lineno, None


def in_template(template: nodes.Template) -> Iterator[Text]:
    for _, function, strings in extract_from_ast(template):
        match function, (strings,) if isinstance(strings, str) else strings:
            case "ngettext", (str(one), str(many), *_):
                yield Text(one, many)
            case "pgettext", (str(context), str(text), *_):
                yield Text(text, context=context)
            case _, (str(text), *_):
                yield Text(text)
    for each in template.find_all(nodes.Filter):
        if each.name == "counted":
            yield from (_counted(noun) for noun in words.strings_in(each.args[0]))


def _counted(noun: str) -> Text:
    return Text(f"{{count}} {noun}", f"{{count}} {noun}s")


def _file_of_template(path: Path) -> str:
    """A kind's pages go with the package that declares it."""
    folder = path.relative_to(TEMPLATES).parts[0]
    if folder in KINDS:
        return f"pages-{KINDS[folder].view.__module__.split('.')[1]}"
    shared = path.parent == TEMPLATES or folder in ("account", "settings")
    return "pages-shared" if shared else "pages-other"
